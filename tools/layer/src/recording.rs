//! Intercepts `clCommandNDRangeKernelKHR`, which a program gets from the platform and not through the loader's table.

use crate::arguments::Text;
use crate::calls::Handle;
use opencl_sys::cl_icd::cl_icd_dispatch;
use std::mem::transmute;
use std::sync::OnceLock;

type LookUp = extern "C" fn(Handle, Text) -> Handle;
type Record =
    extern "C" fn(Handle, Handle, Handle, Handle, u32, Handle, Handle, Handle, u32, Handle, Handle, Handle) -> i32;
/// Gives the status to answer with, if this kernel is not to be recorded.
type Hook = Box<dyn Fn(Handle) -> Option<i32> + Send + Sync>;

static LOOK_UP: OnceLock<LookUp> = OnceLock::new();
static RECORD: OnceLock<Record> = OnceLock::new();
static HOOK: OnceLock<Hook> = OnceLock::new();

pub fn intercept(table: &mut cl_icd_dispatch) {
    let Some(entry) = table.clGetExtensionFunctionAddressForPlatform else { return };
    #[expect(clippy::missing_transmute_annotations, reason = "the slot's type has no name")]
    // SAFETY: the signatures differ only in wrappers that have the layout of a pointer.
    unsafe {
        LOOK_UP.get_or_init(|| transmute(entry as *const ()));
        table.clGetExtensionFunctionAddressForPlatform = transmute(look_up as *const ());
    }
}

pub fn screen(hook: impl Fn(Handle) -> Option<i32> + Send + Sync + 'static) {
    HOOK.get_or_init(|| Box::new(hook));
}

extern "C" fn look_up(platform: Handle, name: Text) -> Handle {
    let address = LOOK_UP.get().expect("it is set before the slot is")(platform, name);
    if address.is_null() || HOOK.get().is_none() || name.read(0) != "clCommandNDRangeKernelKHR" {
        return address;
    }
    // SAFETY: every revision of the function has these parameters.
    RECORD.get_or_init(|| unsafe { transmute::<Handle, Record>(address) });
    record as Handle
}

extern "C" fn record(
    commands: Handle,
    queue: Handle,
    properties: Handle,
    kernel: Handle,
    dims: u32,
    offset: Handle,
    global: Handle,
    local: Handle,
    waits: u32,
    wait_list: Handle,
    point: Handle,
    command: Handle,
) -> i32 {
    let driver = RECORD.get().expect("it is set before this function is handed out");
    HOOK.get().and_then(|hook| hook(kernel)).unwrap_or_else(|| {
        driver(commands, queue, properties, kernel, dims, offset, global, local, waits, wait_list, point, command)
    })
}
