//! The files that a suite's binary carries.

use crate::model::KnownDriver;
use crate::source::KernelFolder;
use include_dir::Dir;
use std::path::PathBuf;

/// Embeds a suite's folder of kernels, and the folder of its tests for their doc comments.
/// `$CARGO_MANIFEST_DIR` in a path stands for the crate's root.
#[macro_export]
macro_rules! suite {
    ($(kernels = $kernels:tt,)? tests = $tests:tt $(,)?) => {{
        use $crate::internal::include_dir;
        static KERNELS: &[include_dir::Dir] = &[$(include_dir::include_dir!($kernels))?];
        static TESTS: include_dir::Dir = include_dir::include_dir!($tests);
        $crate::Suite::new(concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")), KERNELS.first(), &TESTS)
    }};
}

/// What [`main`](crate::main) runs, besides the registered tests; made by [`suite!`].
pub struct Suite {
    /// Its package and version.
    pub(crate) name: &'static str,
    kernels: &'static Dir<'static>,
    kernel_folder: Option<PathBuf>,
    pub(crate) tests: &'static Dir<'static>,
    pub(crate) quick: &'static str,
    pub(crate) route_sample: &'static str,
    pub(crate) has_generated_sample: bool,
    pub(crate) known_drivers: &'static [KnownDriver],
}

impl Suite {
    #[doc(hidden)]
    pub fn new(name: &'static str, kernels: Option<&'static Dir<'static>>, tests: &'static Dir<'static>) -> Self {
        static NO_KERNELS: Dir = Dir::new("", &[]);
        Self {
            name,
            kernels: kernels.unwrap_or(&NO_KERNELS),
            kernel_folder: None,
            tests,
            quick: "",
            route_sample: "",
            has_generated_sample: false,
            known_drivers: &[],
        }
    }

    /// Reads kernels from this folder at run time, in preference to embedded ones.
    #[must_use]
    pub fn with_kernel_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { kernel_folder: Some(folder.into()), ..self }
    }

    /// Adds a few fixed generated kernels and sequences to the suite's cases. `--generate` works without this.
    #[must_use]
    pub fn with_generated_sample(self) -> Self {
        Self { has_generated_sample: true, ..self }
    }

    /// Says which cases `--quick` runs: one glob a line, each matching whole names, with `#` comments.
    /// A line that begins with `!` leaves its cases out. A family that has no such case gives one case of each test.
    #[must_use]
    pub fn with_quick_list(self, globs: &'static str) -> Self {
        Self { quick: globs, ..self }
    }

    /// Says which cases the default run takes by other routes too: one `via::ROUTE::NAME` a line, with `#` comments.
    /// NAME is as on the command line.
    #[must_use]
    pub fn with_route_sample(self, names: &'static str) -> Self {
        Self { route_sample: names, ..self }
    }

    /// Adds the baselines of released drivers. List the newest release of a driver first.
    #[must_use]
    pub fn with_known_drivers(self, known_drivers: &'static [KnownDriver]) -> Self {
        Self { known_drivers, ..self }
    }

    /// `OCL_KERNEL_PATH` comes first, then the suite's own folder, then the embedded kernels.
    pub(crate) fn kernel_folder(&self) -> KernelFolder {
        KernelFolder::new(kernel_path().into_iter().chain(self.kernel_folder.clone()).collect(), self.kernels)
    }
}

pub(super) fn kernel_path() -> Option<PathBuf> {
    std::env::var_os("OCL_KERNEL_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}
