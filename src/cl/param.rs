//! What may be passed to [`call!`](crate::call): each value has a raw form and a recorded one.

use super::{Data, Handle, Object};
use crate::model::trace::{Argument, Element};
use crate::model::{Id, ParameterType};
use bytemuck::Pod;
use opencl_sys::{CL_CONTEXT_PLATFORM, cl_image_desc};
use std::any::{Any, TypeId};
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
/// | native kernel | [`AddToEach`](crate::AddToEach) |
/// | struct or list with addresses in it | [`Data`], with [`write_address`](Data::write_address) |
/// | named constant | [`constant!`](crate::constant) |
/// | bit field | [`Flags`] |
/// | context properties | [`OnPlatform`] |
/// | anything else | [`Verbatim`] |
pub trait Param<Raw> {
    /// The value that the driver gets.
    fn raw(self, keep: &Keep) -> Raw;
    /// The value that the trace gets.
    #[doc(hidden)]
    fn recorded(&self) -> Argument;
}

/// A type that OpenCL's functions take.
pub trait RawValue {
    const TYPE: ParameterType;
    /// An integer's value or a pointer's address; for a callback, whether there is one.
    fn bits(&self) -> u64;
}

macro_rules! raw_values {
    ($([$($generics:tt)*] $raw:ty: $type:ident, |$value:ident| $bits:expr;)*) => {$(
        impl<$($generics)*> RawValue for $raw {
            const TYPE: ParameterType = ParameterType::$type;

            fn bits(&self) -> u64 {
                let $value = self;
                $bits
            }
        }
    )*};
}

raw_values! {
    [] i32: Int, |n| *n as u64;
    [] u32: Uint, |n| u64::from(*n);
    [] u64: Ulong, |n| *n;
    [] usize: Size, |n| *n as u64;
    [T] *const T: Pointer, |pointer| pointer.addr() as u64;
    [T] *mut T: Pointer, |pointer| pointer.addr() as u64;
    [F] Option<F>: Pointer, |callback| callback.is_some().into();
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

/// A raw value with its C spelling, for structs and callbacks. Spell an object by formatting its [`Handle`].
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

/// A bit field, which reproducers spell with the names of its bits.
#[derive(Clone, Copy)]
pub struct Flags {
    /// The value.
    pub bits: u64,
    /// The names of the bits that such a field can have.
    pub names: &'static [Constant<u64>],
}

impl Flags {
    fn argument(&self) -> Argument {
        let set = self.names.iter().filter(|flag| self.bits & flag.0 != 0);
        let unnamed = set.clone().fold(self.bits, |rest, flag| rest & !flag.0);
        Argument::Flags { names: set.map(|flag| flag.1.to_owned()).collect(), unnamed, value: self.bits }
    }
}

/// The context properties that name this platform, and nothing else.
#[derive(Clone, Copy)]
pub struct OnPlatform<'a>(pub &'a Handle);

impl OnPlatform<'_> {
    fn list(&self) -> [isize; 3] {
        [CL_CONTEXT_PLATFORM, self.0.raw() as isize, 0]
    }

    fn argument(&self) -> Argument {
        let name = Argument::Constants { names: vec!["CL_CONTEXT_PLATFORM".into()], value: CL_CONTEXT_PLATFORM as u64 };
        Argument::List(Element::Intptr, vec![name, Argument::Object(self.0.id), Argument::Signed(0)])
    }
}

/// The address some bytes into a [`Data`], or past a pointer that the driver returned.
#[derive(Clone, Copy)]
pub struct At {
    start: *mut c_void,
    base: Id,
    offset: usize,
}

// SAFETY: it is only an address, which nothing here reads or writes through.
unsafe impl Send for At {}
// SAFETY: as for `Send`.
unsafe impl Sync for At {}

impl At {
    pub(super) fn new(start: *mut c_void, base: Id, offset: usize) -> Self {
        Self { start, base, offset }
    }

    pub(crate) fn address(&self) -> *mut c_void {
        self.start.wrapping_byte_add(self.offset)
    }

    pub(crate) fn argument(&self) -> Argument {
        Argument::Offset { base: self.base, bytes: self.offset }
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

    fn argument(&self) -> Argument {
        let Self { kind, extent, pitches, buffer } = *self;
        Argument::Image {
            kind: kind.1.to_owned(),
            code: kind.0,
            extent,
            pitches,
            buffer: buffer.map(|buffer| buffer.id),
        }
    }
}

macro_rules! params {
    ($([$($generics:tt)*] $from:ty => $raw:ty: |$value:ident, $keep:pat_param| $convert:expr, $recorded:expr;)*) => {$(
        impl<$($generics)*> Param<$raw> for $from {
            fn raw(self, $keep: &Keep) -> $raw {
                let $value = self;
                $convert
            }

            fn recorded(&self) -> Argument {
                let $value = self;
                $recorded
            }
        }
    )*};
}

pub(super) use params;

params! {
    [] i32 => i32: |n, _| n, Argument::Signed((*n).into());
    [] u32 => u32: |n, _| n, Argument::Unsigned(n.bits());
    [] u64 => u64: |n, _| n, Argument::Unsigned(*n);
    [] usize => usize: |n, _| n, Argument::Unsigned(n.bits());
    [T] Null => *const T: |_null, _| std::ptr::null(), Argument::Null;
    [T] Null => *mut T: |_null, _| std::ptr::null_mut(), Argument::Null;
    [T] Null => Option<T>: |_null, _| None, Argument::Null;
    [T: RawValue] Verbatim<T> => T: |given, _| given.0,
        Argument::Verbatim { spelling: given.1.clone(), value: given.0.bits() };
    [T: RawValue] Constant<T> => T: |named, _| named.0,
        Argument::Constants { names: vec![named.1.into()], value: named.0.bits() };
    [T, P: Param<*mut T>] Option<P> => *mut T: |given, keep| given.map_or(std::ptr::null_mut(), |given| given.raw(keep)),
        given.as_ref().map_or(Argument::Null, P::recorded);
    [] Flags => u64: |flags, _| flags.bits, flags.argument();
    [] OnPlatform<'_> => *const isize: |on, keep| keep.list(on.list()), on.argument();
    [T] At => *mut T: |at, _| at.address().cast(), at.argument();
    [T] At => *const T: |at, _| at.address().cast(), at.argument();
    [const N: usize] &[At; N] => *const *const c_void: |list, keep| list.as_slice().raw(keep),
        list.as_slice().recorded();
    [] &ImageDescription<'_> => *const cl_image_desc: |image, keep| keep.list([image.laid_out()]), image.argument();
    [O: Object] &O => *mut c_void: |object, _| object.handle().raw(), Argument::Object(object.handle().id);
    [] &mut Handle => *mut *mut c_void: |slot, _| slot.as_out_pointer(), Argument::AddressOf(slot.id);
    [] AddressOf<'_> => *const c_void: |of, keep| keep.list([of.0.raw()]).cast(), Argument::AddressOf(of.0.id);
    [O: Object] &[&O] => *const *mut c_void: |list, keep| keep.list(list.iter().map(|o| o.handle().raw())),
        object_list(list.iter().map(|o| o.handle().id).collect());
    [O: Object, const N: usize] &[&O; N] => *const *mut c_void: |list, keep| list.as_slice().raw(keep),
        list.as_slice().recorded();
    [] &[usize] => *const usize: |list, keep| keep.list(list.to_vec()),
        Argument::List(Element::Size, list.iter().map(usize::recorded).collect());
    [const N: usize] &[usize; N] => *const usize: |list, keep| list.as_slice().raw(keep), list.as_slice().recorded();
    [] &[u64] => *const u64: |list, keep| keep.list(list.to_vec()),
        Argument::List(Element::Ulong, list.iter().map(u64::recorded).collect());
    [const N: usize] &[u64; N] => *const u64: |list, keep| list.as_slice().raw(keep), list.as_slice().recorded();
    [] &[At] => *const *const c_void: |list, keep| keep.list(list.iter().map(|at| at.address().cast_const())),
        Argument::List(Element::Address, list.iter().map(At::argument).collect());
    [] &[isize] => *const isize: |list, keep| keep.list(list.to_vec()),
        Argument::List(Element::Intptr, list.iter().map(|&n| Argument::Signed(n as i64)).collect());
    [] &str => *const c_char: |text, keep| keep.list(text.bytes().chain([0])).cast(), Argument::Text((*text).into());
    [] &[&str] => *const *const c_char: |list, keep| keep.list(list.iter().map(|text| text.raw(keep))),
        Argument::List(Element::Text, list.iter().map(|text| text.recorded()).collect());
    [const N: usize] &[&str; N] => *const *const c_char: |list, keep| list.as_slice().raw(keep), list.as_slice().recorded();
    [const N: usize] &[&Data<u8>; N] => *const *const u8: |list, keep| keep.list(list.map(|data| data.lend().cast_const())),
        data_list(*list);
    [const N: usize] &[&Data<u8>; N] => *mut c_void: |list, keep| keep.list(list.map(Data::lend)).cast_mut().cast(),
        data_list(*list);
    [T: Pod, U: 'static] &Data<T> => *const U: |data, _| data.lend().cast(), pointer_to::<U>(data.id);
    [T: Pod, U: 'static] &mut Data<T> => *const U: |data, _| data.lend().cast(), pointer_to::<U>(data.id);
    [T: Pod, U: 'static] &mut Data<T> => *mut U: |data, _| data.lend().cast(), pointer_to::<U>(data.id);
}

fn pointer_to<Target: 'static>(id: Id) -> Argument {
    Argument::Data { id, is_typed: TypeId::of::<Target>() != TypeId::of::<c_void>() }
}

fn object_list(ids: Vec<Id>) -> Argument {
    let Some(first) = ids.first() else { return Argument::Null };
    Argument::List(Element::Object(first.kind), ids.into_iter().map(Argument::Object).collect())
}

fn data_list(list: &[&Data<u8>]) -> Argument {
    Argument::List(Element::Bytes, list.iter().map(|data| pointer_to::<c_void>(data.id)).collect())
}
