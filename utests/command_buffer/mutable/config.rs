//! `clUpdateMutableCommandsKHR` and the structs that it takes.

use super::{GLOBAL, LOCAL, OFFSET};
use crate::command_buffer::support::arguments::Value;
use cl_utest::bytemuck::{Pod, bytes_of, cast_slice};
use cl_utest::sys::{
    CL_KERNEL_EXEC_INFO_SVM_PTRS, CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
    cl_mutable_dispatch_arg_khr as RawArgument, cl_mutable_dispatch_config_khr as Raw,
};
use cl_utest::{At, Data, Handle, NdRange, Outcome, Param, call};
use std::ffi::c_void;
use std::mem::offset_of;

/// One of a config's lists: the places of its count and of its address. An element of exec info is laid out as an
/// argument is.
#[derive(Clone, Copy)]
pub struct List(usize, usize);

pub const ARGUMENT_LIST: List = List(offset_of!(Raw, num_args), offset_of!(Raw, arg_list));
pub const SVM_LIST: List = List(offset_of!(Raw, num_svm_args), offset_of!(Raw, arg_svm_list));
pub const EXEC_INFO_LIST: List = List(offset_of!(Raw, num_exec_infos), offset_of!(Raw, exec_info_list));

/// A `cl_mutable_dispatch_config_khr`, with the memory that it points to.
pub struct Config {
    raw: Data<u8>,
    parts: Vec<Data<u8>>,
}

fn zeroed(size: usize) -> Data<u8> {
    Data::new(&vec![0; size])
}

impl Config {
    /// One that changes nothing in a command that is NULL.
    pub fn of_null() -> Self {
        Self { raw: zeroed(size_of::<Raw>()), parts: Vec::new() }
    }

    /// One that changes nothing.
    pub fn of(command: &Handle) -> Self {
        let mut config = Self::of_null();
        config.raw.write_address(offset_of!(Raw, command), command);
        config
    }

    fn keep(&mut self, part: Data<u8>) -> At {
        let start = part.at(0);
        self.parts.push(part);
        start
    }

    fn keep_address(&mut self, address: impl Param<*mut c_void>) -> At {
        let mut part = zeroed(size_of::<usize>());
        part.write_address(0, address);
        self.keep(part)
    }

    fn set(mut self, place: usize, value: impl Pod) -> Self {
        self.raw.write(place, bytes_of(&value));
        self
    }

    pub fn work_dim(self, work_dim: usize) -> Self {
        self.set(offset_of!(Raw, work_dim), work_dim as u32)
    }

    /// Takes `work_dim` and the chosen fields from the range.
    pub fn range(mut self, fields: u64, range: NdRange) -> Self {
        for (field, place, sizes) in [
            (OFFSET, offset_of!(Raw, global_work_offset), range.offset),
            (GLOBAL, offset_of!(Raw, global_work_size), range.global),
            (LOCAL, offset_of!(Raw, local_work_size), range.local.unwrap_or_default()),
        ] {
            if fields & field != 0 {
                // Zeros follow the range's axes, so that a driver which reads on is noticed and harms nothing.
                let sizes = [&sizes[..range.dimensions], &[0; 3]].concat();
                let start = self.keep(Data::new(cast_slice(&sizes)));
                self.raw.write_address(place, start);
            }
        }
        self.work_dim(range.dimensions)
    }

    /// Each element is an index or a name, a size and a value.
    fn list(mut self, List(count, place): List, elements: &[(u32, usize, Option<At>)]) -> Self {
        let mut list = zeroed(elements.len() * size_of::<RawArgument>());
        for (start, &(index, size, value)) in (0..).step_by(size_of::<RawArgument>()).zip(elements) {
            list.write(start + offset_of!(RawArgument, arg_index), bytes_of(&index));
            list.write(start + offset_of!(RawArgument, arg_size), bytes_of(&size));
            list.write_address(start + offset_of!(RawArgument, arg_value), value);
        }
        let start = self.keep(list);
        self.raw.write_address(place, start);
        self.set(count, elements.len() as u32)
    }

    /// A list that is NULL with a count of 1.
    pub fn null_list(self, List(count, _): List) -> Self {
        self.set(count, 1u32)
    }

    /// A list that is not NULL with a count of 0.
    pub fn empty_list(self, list: List) -> Self {
        self.list(list, &[])
    }

    pub fn arguments(mut self, arguments: &[(u32, Value)]) -> Self {
        let element = |&(index, value): &(u32, Value)| match value {
            Value::Memory(buffer) => (index, size_of::<usize>(), Some(self.keep_address(buffer))),
            Value::Local(size) => (index, size, None),
            Value::Bytes(bytes) => (index, bytes.len(), Some(self.keep(Data::new(bytes)))),
        };
        let elements: Vec<_> = arguments.iter().map(element).collect();
        self.list(ARGUMENT_LIST, &elements)
    }

    pub fn svm_argument(self, index: u32, address: Option<At>) -> Self {
        self.list(SVM_LIST, &[(index, 0, address)])
    }

    /// Names the one allocation that the kernel reaches other than through its arguments.
    pub fn svm_pointer(mut self, address: Option<At>) -> Self {
        let value = self.keep_address(address);
        self.list(EXEC_INFO_LIST, &[(CL_KERNEL_EXEC_INFO_SVM_PTRS, size_of::<usize>(), Some(value))])
    }

    pub fn address(&self) -> At {
        self.raw.at(0)
    }
}

/// `clUpdateMutableCommandsKHR`. It then zeroes what the configs point to, which the driver must have copied.
pub fn update<const N: usize>(commands: &Handle, configs: [Config; N]) -> Outcome {
    let types = Data::new(&[CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR; N]);
    // SAFETY: both lists are as long as the count says, and each config owns what it points to.
    unsafe { call!(clUpdateMutableCommandsKHR(commands, N as u32, &types, &configs.each_ref().map(Config::address))) }?;
    for mut part in configs.into_iter().flat_map(|config| config.parts) {
        part.write(0, &vec![0; part.size()]);
    }
    Ok(())
}
