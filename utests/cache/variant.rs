//! The program `cache.cl` in its variants, and the values that each gives.

use cl_utest::{
    CachedLaunch, CachedValues, CachingProcess, DriverCache, NdRange, Outcome, Result, Stop, Test, Version,
};
use std::fs;

const ITEMS: usize = 16;

#[derive(Clone, Copy)]
pub struct Variant {
    pub name: &'static str,
    /// One digit each, so that a change keeps every length.
    pub in_source: u32,
    pub in_option: u32,
    pub in_header: u32,
    /// The folder of the included file.
    pub folder: &'static str,
    pub language: Version,
    /// The kernel is `from_last_item`, and not `from_ids`.
    pub has_barrier: bool,
    pub local: usize,
    pub offset: usize,
}

pub const FIRST: Variant = Variant {
    name: "the first launch",
    in_source: 3,
    in_option: 5,
    in_header: 7,
    folder: "first",
    language: Version(1, 2),
    has_barrier: false,
    local: 8,
    offset: 0,
};

impl Variant {
    fn local_size(&self, t: &Test) -> usize {
        // A power of two, so that it divides the range.
        1 << self.local.min(t.device().max_work_item_sizes[0]).min(t.device().max_work_group_size).ilog2()
    }

    /// Leaves a file alone that is already right, since another process may be reading it.
    fn write_header(&self, cache: &DriverCache) -> std::io::Result<()> {
        let folder = cache.working_folder().join(self.folder);
        let (path, text) = (folder.join("included.h"), format!("#define INCLUDED_NUMBER {}\n", self.in_header));
        fs::create_dir_all(&folder)?;
        if fs::read_to_string(&path).is_ok_and(|old| old == text) { Ok(()) } else { fs::write(path, text) }
    }

    fn launch(&self, t: &Test, cache: &DriverCache) -> Result<CachedLaunch> {
        self.write_header(cache).map_err(|error| Stop::fail(format!("cannot write the included file: {error}")))?;
        Ok(CachedLaunch {
            text: t.kernel_text("cache")?.replace("SOURCE_NUMBER", &self.in_source.to_string()),
            options: format!("-cl-std=CL{} -D OPTION_NUMBER={} -I {}", self.language, self.in_option, self.folder),
            kernel: if self.has_barrier { "from_last_item" } else { "from_ids" }.into(),
            range: NdRange::new([ITEMS], [self.local_size(t)]).offset([self.offset]),
        })
    }

    pub fn expect(&self, t: &Test, process: &str, got: &CachedValues) -> Outcome {
        let (local, Version(major, minor)) = (self.local_size(t), self.language);
        let weights = [self.in_source, self.in_option, self.in_header, 100 * major + 10 * minor];
        let value = |item: usize| {
            let item = if self.has_barrier { item / local * local + local - 1 } else { item };
            let seed = ((self.offset + item) * 1000 + item % local) as u32;
            weights.iter().fold(seed, |seed, &weight| seed.wrapping_mul(31).wrapping_add(weight))
        };
        t.expect_eq(&format!("{} in {process}", self.name), got, &Ok((0..ITEMS).map(value).collect()))
    }
}

/// Starts a process that builds and launches each variant.
pub fn start<'a>(t: &Test, cache: &DriverCache<'a>, variants: &[Variant]) -> Result<CachingProcess<'a>> {
    cache.start(&variants.iter().map(|variant| variant.launch(t, cache)).collect::<Result<Vec<_>>>()?)
}

/// Waits for a process that was started with these variants, and checks its results.
pub fn expect_all(t: &Test, title: &str, process: CachingProcess, variants: &[Variant]) -> Outcome {
    variants.iter().zip(process.finish()?).try_for_each(|(variant, values)| variant.expect(t, title, &values))
}
