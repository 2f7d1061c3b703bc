//! Whether cases share programs. That saves most of a run's time on most drivers, and multiplies it on a few.

use crate::text::without_comment;
use clap::ValueEnum;

const SLOWER_WHEN_SHARING: &str = include_str!("sharing.txt");

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Sharing {
    /// Except on the drivers that it is known to slow down
    Auto,
    Yes,
    No,
}

impl Sharing {
    /// `driver` is the platform's name and the driver's version.
    pub fn applies_to(self, driver: &str) -> bool {
        let mut listed = SLOWER_WHEN_SHARING.lines().map(without_comment).filter(|line| !line.is_empty());
        self == Self::Yes || self == Self::Auto && !listed.any(|start| driver.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use super::Sharing::{Auto, No, Yes};

    #[test]
    fn the_list_decides_unless_the_user_does() {
        let on = |driver| [Auto, Yes, No].map(|sharing| sharing.applies_to(driver));
        assert_eq!(
            [on("rusticl 22.3.6"), on("Portable Computing Language 7.1")],
            [[false, true, false], [true, true, false]]
        );
    }
}
