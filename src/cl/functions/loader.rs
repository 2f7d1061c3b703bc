//! The library that exports the core functions: the ICD loader, or what stands in for it.

use super::{Address, table};
use crate::model::{Function, Provider};
use libloading::Library;
use once_cell::sync::OnceCell;
use std::error::Error;

/// Paths with `;` between them, of which the first that loads is used. `opencl3` reads it the same way.
pub const LOADER_VARIABLE: &str = "OPENCL_DYLIB_PATH";
const SYSTEM_LOADER: &str = "libOpenCL.so.1";

pub struct Loader {
    /// In the order of the table.
    addresses: Vec<Option<Address>>,
    /// Keeps the addresses valid.
    _library: Library,
}

impl Loader {
    /// Opens the library on the first use.
    pub fn get() -> Result<&'static Self, String> {
        static LOADER: OnceCell<Loader> = OnceCell::new();
        LOADER.get_or_try_init(|| {
            let library = open()?;
            let address = |function: &Function| match function.provider {
                Provider::Core(_) => exported(&library, &function.name),
                Provider::Extension { .. } => None,
            };
            Ok(Self { addresses: table::ALL.iter().map(address).collect(), _library: library })
        })
    }

    /// Of the core function at this position in the table. An old loader lacks the newer ones.
    pub fn address(&self, position: usize) -> Option<Address> {
        self.addresses[position]
    }
}

/// Left to itself, `opencl3` goes on to the system's loader if the one that was named does not load.
fn open() -> Result<Library, String> {
    // SAFETY: this is the system's OpenCL or the one that the user named, whose initialisers have to be trusted.
    let load = |path: &str| unsafe { Library::new(path) };
    let named = std::env::var(LOADER_VARIABLE).unwrap_or_default();
    if named.is_empty() {
        return load(SYSTEM_LOADER).map_err(|error| {
            let cause = error.source().map_or(error.to_string(), ToString::to_string);
            format!(
                "cannot load the OpenCL loader: {cause}\ninstall it (on Debian: apt-get install ocl-icd-libopencl1)"
            )
        });
    }
    let library = named.split(';').find_map(|path| load(path).ok());
    library.filter(|library| exported(library, "clGetPlatformIDs").is_some()).ok_or_else(|| {
        format!("{LOADER_VARIABLE} is {named}, which does not load as an OpenCL library; correct it or unset it")
    })
}

fn exported(library: &Library, name: &str) -> Option<Address> {
    // SAFETY: the symbol is a function, and is cast to its own type before it is called.
    unsafe { library.get::<Address>(name) }.ok().map(|symbol| *symbol)
}
