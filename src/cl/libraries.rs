//! The shared libraries in this process, which is how a driver's files are found.

use std::ffi::{CStr, CString, c_int, c_void};
use std::path::PathBuf;

/// The path of each library that is loaded now.
pub fn loaded() -> Vec<String> {
    unsafe extern "C" fn add(library: *mut libc::dl_phdr_info, _size: usize, paths: *mut c_void) -> c_int {
        // SAFETY: the dynamic linker passes a valid entry with a terminated name, and `loaded` its vector.
        let (name, paths) = unsafe { (CStr::from_ptr((*library).dlpi_name), &mut *paths.cast::<Vec<String>>()) };
        // The program and the kernel's own page have no path.
        if name.to_bytes().contains(&b'/') {
            paths.push(name.to_string_lossy().into_owned());
        }
        0
    }
    let mut paths: Vec<String> = Vec::new();
    // SAFETY: the callback uses the pointer only during this call, and as the type that it has.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut paths).cast()) };
    paths
}

/// The library that `name` stands for, if it is loaded already.
pub fn if_loaded(name: &str) -> Option<libloading::Library> {
    // SAFETY: with `RTLD_NOLOAD` nothing is loaded, so no initialiser runs.
    unsafe { libloading::os::unix::Library::open(Some(name), libc::RTLD_NOLOAD | libc::RTLD_LAZY) }.ok().map(Into::into)
}

/// The library that has put `symbol` in the process's global scope.
pub fn defining(symbol: &str) -> Option<PathBuf> {
    let symbol = CString::new(symbol).ok()?;
    // SAFETY: the name ends in a NUL, and `dladdr` fills the plain struct, whose file name stays valid
    // while its library is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        let address = libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr());
        let is_found = !address.is_null() && libc::dladdr(address, &raw mut found) != 0;
        is_found.then(|| CStr::from_ptr(found.dli_fname).to_string_lossy().into_owned().into())
    }
}
