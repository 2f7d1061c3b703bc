//! What may be passed to [`call!`](crate::call): each value has a raw form and a C spelling.

use super::trace::{self, Name, c_string};
use super::{Data, Handle, Object};
use bytemuck::Pod;
use opencl_sys::cl_image_desc;
use std::any::Any;
use std::cell::RefCell;
use std::ffi::{c_char, c_void};

/// An argument for a parameter of type `Raw`.
///
/// | Parameter | Pass |
/// |---|---|
/// | integer | the integer |
/// | any pointer or callback | [`NULL`] |
/// | object | `&` a [`Handle`], buffer, kernel or program |
/// | list of objects | `&[&a, &b]` |
/// | event to return | `&mut` [`Handle::event()`] |
/// | list of integers | `&[1, 2, 3]` or a slice |
/// | string; list of strings | `&str`; `&[&str]` |
/// | host memory | `&` or `&mut` [`Data`] |
/// | address of an object | [`AddressOf`] |
/// | place within host memory or a map | [`At`] |
/// | list of host arrays | `&[&Data]` |
/// | image descriptor | `&`[`ImageDescription`] |
/// | callback, and its `user_data` | `&`[`Callback`](crate::Callback) |
/// | named constant | [`constant!`](crate::constant) |
/// | anything else | [`Verbatim`] |
pub trait Param<Raw> {
    /// The value that the driver gets.
    fn raw(self, keep: &Keep) -> Raw;
    /// The same as a C expression.
    fn c_text(&self) -> String;
}

/// Owns converted arguments until their call has returned.
#[derive(Default)]
pub struct Keep(RefCell<Vec<Box<dyn Any>>>);

impl Keep {
    fn list<T: 'static>(&self, items: impl IntoIterator<Item = T>) -> *const T {
        let items: Vec<T> = items.into_iter().collect();
        let pointer = if items.is_empty() { std::ptr::null() } else { items.as_ptr() };
        self.0.borrow_mut().push(Box::new(items));
        pointer
    }
}

/// The type of [`NULL`].
#[derive(Clone, Copy)]
pub struct Null;

/// A null pointer of any type; as a kernel argument, a null buffer.
pub const NULL: Null = Null;

/// The address of an object, as `clSetKernelArg` takes it.
pub struct AddressOf<'a>(pub &'a Handle);

/// A raw value with its C spelling, for structs and callbacks.
pub struct Verbatim<Raw>(pub Raw, pub String);

/// A value that knows its C name, which reproducers and case names use. See [`constant!`](crate::constant).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constant<T>(pub T, pub &'static str);

/// `constant!(CL_X)` is a [`Constant`]; with several names it gives an array of them.
#[macro_export]
macro_rules! constant {
    ($name:ident) => { $crate::Constant($name, stringify!($name)) };
    ($($name:ident),+ $(,)?) => { [$($crate::constant!($name)),+] };
}

impl<T> crate::Named for Constant<T> {
    fn name(&self) -> String {
        self.1.to_owned()
    }
}

/// The address some bytes into a [`Data`], or past a pointer that the driver returned.
#[derive(Clone, Copy)]
pub struct At(pub(super) *mut c_void, pub(super) Name, pub(super) usize);

impl At {
    fn address(&self) -> *mut c_void {
        self.0.wrapping_byte_add(self.2)
    }

    fn spelling(&self) -> String {
        format!("(void *)((char *){} + {})", self.1, self.2)
    }
}

/// The fields of a `cl_image_desc`.
#[derive(Clone, Copy)]
pub struct ImageDescription<'a> {
    /// A `CL_MEM_OBJECT_IMAGE*` constant.
    pub kind: Constant<u32>,
    /// Width, height, depth and array size.
    pub extent: [usize; 4],
    /// The row and slice pitches.
    pub pitches: [usize; 2],
    /// The buffer that holds the image.
    pub buffer: Option<&'a Handle>,
}

impl ImageDescription<'_> {
    fn laid_out(&self) -> cl_image_desc {
        let [image_width, image_height, image_depth, image_array_size] = self.extent;
        cl_image_desc {
            image_type: self.kind.0,
            image_width,
            image_height,
            image_depth,
            image_array_size,
            image_row_pitch: self.pitches[0],
            image_slice_pitch: self.pitches[1],
            num_mip_levels: 0,
            num_samples: 0,
            buffer: self.buffer.map_or(std::ptr::null_mut(), Handle::raw),
        }
    }

    fn spelling(&self) -> String {
        let sizes: Vec<String> = self.extent.iter().chain(&self.pitches).map(|&size| c_unsigned(size)).collect();
        let buffer = self.buffer.map_or(String::new(), |buffer| format!(", .buffer = {buffer}"));
        format!("&(cl_image_desc){{{}, {}{buffer}}}", self.kind.1, sizes.join(", "))
    }
}

macro_rules! params {
    ($([$($generics:tt)*] $from:ty => $raw:ty: |$value:ident, $keep:pat_param| $convert:expr, $text:expr;)*) => {$(
        impl<$($generics)*> Param<$raw> for $from {
            fn raw(self, $keep: &Keep) -> $raw {
                let $value = self;
                $convert
            }

            fn c_text(&self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

pub(super) use params;

params! {
    [] i32 => i32: |n, _| n, n.to_string();
    [] u32 => u32: |n, _| n, c_unsigned(*n);
    [] u64 => u64: |n, _| n, c_unsigned(*n);
    [] usize => usize: |n, _| n, c_unsigned(*n);
    [T] Null => *const T: |_null, _| std::ptr::null(), "NULL".into();
    [T] Null => *mut T: |_null, _| std::ptr::null_mut(), "NULL".into();
    [T] Null => Option<T>: |_null, _| None, "NULL".into();
    [T] Verbatim<T> => T: |given, _| given.0, given.1.clone();
    [T] Constant<T> => T: |named, _| named.0, named.1.into();
    [T, P: Param<*mut T>] Option<P> => *mut T: |given, keep| given.map_or(std::ptr::null_mut(), |given| given.raw(keep)),
        given.as_ref().map_or("NULL".into(), P::c_text);
    [T] At => *mut T: |at, _| at.address().cast(), at.spelling();
    [T] At => *const T: |at, _| at.address().cast(), at.spelling();
    [const N: usize] &[At; N] => *const *const c_void: |list, keep| keep.list(list.map(|at| at.address().cast_const())),
        format!("(void *){}", c_list("void *", list.iter().map(At::spelling)));
    [] &ImageDescription<'_> => *const cl_image_desc: |image, keep| keep.list([image.laid_out()]), image.spelling();
    [O: Object] &O => *mut c_void: |object, _| object.handle().raw(), object.handle().to_string();
    [] &mut Handle => *mut *mut c_void: |slot, _| slot.as_out_pointer(), format!("&{slot}");
    [] AddressOf<'_> => *const c_void: |of, keep| keep.list([of.0.raw()]).cast(), format!("&{}", of.0);
    [O: Object] &[&O] => *const *mut c_void: |list, keep| keep.list(list.iter().map(|o| o.handle().raw())),
        c_list(list.first().map_or("", |o| o.handle().c_type()), list.iter().map(|o| o.handle().to_string()));
    [O: Object, const N: usize] &[&O; N] => *const *mut c_void: |list, keep| list.as_slice().raw(keep),
        list.as_slice().c_text();
    [] &[usize] => *const usize: |list, keep| keep.list(list.to_vec()), c_list("size_t", list.iter().map(|n| c_unsigned(*n)));
    [const N: usize] &[usize; N] => *const usize: |list, keep| list.as_slice().raw(keep), list.as_slice().c_text();
    [] &[u64] => *const u64: |list, keep| keep.list(list.to_vec()), c_list("cl_ulong", list.iter().map(|n| c_unsigned(*n)));
    [const N: usize] &[u64; N] => *const u64: |list, keep| list.as_slice().raw(keep), list.as_slice().c_text();
    [] &str => *const c_char: |text, keep| keep.list(text.bytes().chain([0])).cast(), c_text_or_variable(text);
    [] &[&str] => *const *const c_char: |list, keep| keep.list(list.iter().map(|text| text.raw(keep))),
        c_list("const char *", list.iter().map(|text| text.c_text()));
    [const N: usize] &[&str; N] => *const *const c_char: |list, keep| list.as_slice().raw(keep), list.as_slice().c_text();
    [const N: usize] &[&Data<u8>; N] => *const *const u8: |list, keep| keep.list(list.map(|data| data.lend().cast_const())),
        c_list("const unsigned char *", list.iter().map(|data| data.name.to_string()));
    [const N: usize] &[&Data<u8>; N] => *mut c_void: |list, keep| keep.list(list.map(Data::lend)).cast_mut().cast(),
        c_list("unsigned char *", list.iter().map(|data| data.name.to_string()));
    [T: Pod, U] &Data<T> => *const U: |data, _| data.lend().cast(), data.c_pointer::<U>();
    [T: Pod, U] &mut Data<T> => *mut U: |data, _| data.lend().cast(), data.c_pointer::<U>();
}

fn c_unsigned(value: impl TryInto<i32> + std::fmt::LowerHex + Copy) -> String {
    value.try_into().map_or_else(|_| format!("{value:#x}"), |small| small.to_string())
}

fn c_list(c_type: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { "NULL".into() } else { format!("({c_type}[]){{{}}}", items.join(", ")) }
}

/// Program text reads better at the top of the file than inside a call.
fn c_text_or_variable(text: &str) -> String {
    if !text.contains('\n') {
        return c_string(text);
    }
    let name = Name::next("source");
    trace::declare(name, || format!("static const char {name}[] =\n    {};", c_string(text)));
    name.to_string()
}
