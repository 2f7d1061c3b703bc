//! How a test calls OpenCL: [`call!`](crate::call), [`create!`](crate::create) and [`query!`](crate::query).

use super::{Data, trace};
use crate::model::trace::Action;
use crate::model::{Result, Stop};

/// Calls an OpenCL function that returns a status, and gives an [`Outcome`](crate::Outcome).
///
/// Arguments are [`Param`](crate::Param)s, so that the call can be written into a reproducer. Needs `unsafe`:
/// sizes must fit the host memory passed, which must outlive a non-blocking command.
///
/// An extension's function takes the parameters of the newest revision, and skips the case if the device lacks the
/// extension. A parameter that the device's revision does not have is left out, and must be [`NULL`](crate::NULL).
///
/// ```no_run
/// # use cl_utest::*;
/// # fn test(t: &Test, from: &Buffer<u8>, to: &Buffer<u8>) -> Outcome {
/// // SAFETY: no host memory is involved.
/// unsafe { call!(clEnqueueCopyBuffer(t.queue(), from, to, 0, 8, 64, 0, NULL, NULL)) }
/// # }
/// ```
#[macro_export]
macro_rules! call {
    (@returning $output:ty, $function:ident($($argument:expr),*)) => {{
        let call = $crate::internal::Call::new(&[$(stringify!($argument)),*]);
        ::core::convert::identity::<$crate::Result<$output>>(
            $crate::internal::functions::$function(&call, $(call.pass($argument)),*)
        )
    }};
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::call!(@returning (), $function($($argument),*))
    };
}

/// As [`call!`], for a function that returns an object or a pointer: gives a `Result<Handle>`.
/// Leave the last argument, `errcode_ret`, out.
#[macro_export]
macro_rules! create {
    ($function:ident($($argument:expr),+ $(,)?)) => {
        $crate::call!(@returning $crate::Handle, $function($($argument),+))
    };
}

/// Calls `clLinkProgram`, which alone can give an object together with an error. Gives the outcome, and the program if
/// the call was made; that may hold NULL. Leave `errcode_ret` out.
#[macro_export]
macro_rules! link {
    ($($argument:expr),+ $(,)?) => {{
        let call = $crate::internal::Call::new(&[$(stringify!($argument)),*]);
        match $crate::internal::functions::clLinkProgram(&call, $(call.pass($argument)),*) {
            Ok(program) => ($crate::Outcome::Ok(()), Some(program)),
            Err(stop) => (Err(stop), call.refused_object()),
        }
    }};
}

/// Asks a `clGet*Info` function for the size of its answer and then for the answer, unless that is empty: gives a
/// `Result<Data<T>>`. Leave the last three arguments out; the others are evaluated twice.
#[macro_export]
macro_rules! query {
    ($function:ident($($argument:expr),+ $(,)?)) => {{
        let mut size = $crate::Data::<usize>::new(&[0]);
        $crate::call!($function($($argument),+, 0, $crate::NULL, &mut size))
            .and_then(|()| $crate::internal::room_for_answer(stringify!($function), size[0]))
            .and_then(|mut answer| match size[0] {
                0 => Ok(answer),
                size => $crate::call!($function($($argument),+, size, &mut answer, $crate::NULL)).map(|()| answer),
            })
    }};
}

pub(crate) use {call, create, query};

const LONGEST_ANSWER: usize = 1 << 30;

pub fn room_for_answer<T: bytemuck::Pod>(function: &str, bytes: usize) -> Result<Data<T>> {
    if bytes > LONGEST_ANSWER || !bytes.is_multiple_of(size_of::<T>()) {
        trace::record(|| Action::RuleBroken);
        let element = size_of::<T>();
        return Err(Stop::fail(format!("{function} gives a size of {bytes} bytes for values of {element} bytes")));
    }
    Ok(Data::poisoned(bytes / size_of::<T>()))
}
