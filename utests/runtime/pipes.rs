//! Pipes between kernels.
//!
//! Spec: OpenCL C, Pipe Functions

use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, create_pipe};
use cl_utest::sys::*;
use cl_utest::{Handle, Kernel, Named, NdRange, Need, Outcome, Result, Source, Test, Want, constant, make_utest};

pub const PIPES: Need = Need::Feature("__opencl_c_pipes");
const COUNT: usize = 11;
const CAPACITY: u32 = 16;

/// An OpenCL C type and its size.
pub type Packet = Row<usize>;
pub const INT: Packet = Row("int", 4);

pub fn pipe(t: &Test, packet_size: usize, capacity: u32) -> Result<Handle> {
    create_pipe(t.context(), CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, packet_size as u32, capacity)
}

pub fn source(template: &str, packet: Packet) -> Source {
    Source::template("runtime/pipes", template).newest_language().define("T", packet.name()).define("COUNT", COUNT)
}

fn write_packets(t: &Test, writer: &Kernel, range: NdRange, pipe: &Handle, bytes: &[u8]) -> Outcome {
    let status = t.output::<i32>(COUNT)?;
    writer.launch(range, (pipe, &t.input(bytes)?, &status))?;
    t.check(&status.read()?).title("the results of write_pipe").each(|_| 0)
}

/// The prefix of the functions that reserve packets, if any are reserved.
type Scope = Row<Option<&'static str>>;

/// Packets leave a pipe in the order in which one work-item wrote them, or in that of their indices in
/// a reservation, also after the pipe has wrapped around.
///
/// Kernel: runtime/pipes.cl write_pipe_plain read_pipe_plain write_pipe_reserved read_pipe_reserved
fn pipe_order(t: &Test, (Row(_, scope), packet): (Scope, Packet)) -> Outcome {
    if scope == Some("sub_group_") {
        t.require(Need::AnyOf(&[Need::Extension("cl_khr_subgroups"), Need::Extension("__opencl_c_subgroups")]))?;
    }
    let kernels = t.kernels(["write", "read"].map(|verb| match scope {
        None => source(&format!("{verb}_pipe_plain"), packet),
        Some("") => source(&format!("{verb}_pipe_reserved"), packet).define("SCOPED(f)", "f"),
        Some(prefix) => source(&format!("{verb}_pipe_reserved"), packet).define("SCOPED(f)", format!("{prefix}##f")),
    }))?;
    let local = kernels[0].fit(kernels[1].fit([if scope == Some("work_group_") { 4 } else { 1 }])?)?;
    let (range, pipe) = (NdRange::new(local, local), pipe(t, packet.value(), CAPACITY)?);
    for _ in 0..3 {
        let bytes = t.random::<u8>(COUNT * packet.value());
        write_packets(t, &kernels[0], range, &pipe, &bytes)?;
        let (dst, status) = (t.output::<u8>(bytes.len())?, t.output::<i32>(COUNT)?);
        kernels[1].launch(range, (&pipe, &dst, &status))?;
        t.check(&status.read()?).title("the results of read_pipe").each(|_| 0)?;
        t.expect_bytes("the packets", &dst.read()?, &bytes)?;
    }
    Ok(())
}
make_utest!(
    pipe_order,
    requires = [PIPES],
    params = pairs(
        [
            Row("plain", None),
            Row("reserved", Some("")),
            Row("work_group", Some("work_group_")),
            Row("sub_group", Some("sub_group_"))
        ],
        [Row("uchar", 1), INT, Row("int16", 64)]
    )
);

/// A kernel sees how many packets a pipe holds, and how many it was created for.
///
/// Kernel: runtime/pipes.cl write_pipe_plain count_packets
/// Spec: OpenCL C, Built-in Pipe Query Functions
fn pipe_counts(t: &Test) -> Outcome {
    let kernels = t.kernels([source("write_pipe_plain", INT), source("count_packets", INT)])?;
    let (one, pipe, dst) = (NdRange::new([1], [1]), pipe(t, 4, CAPACITY)?, t.output::<u32>(2)?);
    write_packets(t, &kernels[0], one, &pipe, &t.random(4 * COUNT))?;
    kernels[1].launch(one, (&pipe, &dst))?;
    t.check(&dst.read()?).title("get_pipe_num_packets and get_pipe_max_packets").each(|i| [COUNT as u32, CAPACITY][i])
}
make_utest!(pipe_counts, requires = [PIPES]);

/// Reading or reserving from an empty pipe fails, and leaves the pipe usable.
///
/// Kernel: runtime/pipes.cl read_empty_pipe write_pipe_plain
fn pipe_empty(t: &Test, Row(_, refusal): Row<&str>) -> Outcome {
    let kernels =
        t.kernels([source("read_empty_pipe", INT).define("REFUSAL", refusal), source("write_pipe_plain", INT)])?;
    let (one, pipe, refused) = (NdRange::new([1], [1]), pipe(t, 4, CAPACITY)?, t.output::<i32>(1)?);
    kernels[0].launch(one, (&pipe, &refused))?;
    t.check(&refused.read()?).title(refusal).each(|_| 1)?;
    write_packets(t, &kernels[1], one, &pipe, &t.random(4 * COUNT))
}
make_utest!(
    pipe_empty,
    requires = [PIPES],
    params = [
        Row("read_pipe", "read_pipe(p, &packet) < 0"),
        Row("reserve_read_pipe", "!is_valid_reserve_id(reserve_read_pipe(p, 1))")
    ]
);

/// A pipe takes as many packets as it was created for, and no more.
///
/// Kernel: runtime/pipes.cl write_pipe_plain
fn pipe_full(t: &Test) -> Outcome {
    let (kernel, status) = (t.kernel(source("write_pipe_plain", INT))?, t.output::<i32>(COUNT)?);
    let (pipe, packets) = (pipe(t, 4, 8)?, t.input(&[7; COUNT])?);
    kernel.launch(NdRange::new([1], [1]), (&pipe, &packets, &status))?;
    let result = |i| if i < 8 { Want::Exactly(0) } else { Want::Between(i32::MIN, -1) };
    t.check(&status.read()?).title("the results of write_pipe").each(result)
}
make_utest!(pipe_full, requires = [PIPES]);

/// A pipe reports its type, its packet size and its capacity.
///
/// Kernel: none
/// Spec: OpenCL API, Pipe Object Queries
fn pipe_query(t: &Test) -> Outcome {
    let pipe = pipe(t, 12, 50)?;
    t.expect_info(Info::Memory(&pipe), constant!(CL_MEM_TYPE), CL_MEM_OBJECT_PIPE)?;
    t.expect_info(Info::Pipe(&pipe), constant!(CL_PIPE_PACKET_SIZE), 12_u32)?;
    t.expect_info(Info::Pipe(&pipe), constant!(CL_PIPE_MAX_PACKETS), 50_u32)
}
make_utest!(pipe_query, requires = [PIPES], harm = Query);

/// A packet size or a capacity of 0 gives `CL_INVALID_PIPE_SIZE`.
///
/// Kernel: none
/// Spec: OpenCL API, Creating Pipe Objects
fn pipe_refused(t: &Test, Row(_, (packet_size, capacity)): Row<(usize, u32)>) -> Outcome {
    t.expect_error(pipe(t, packet_size, capacity), &[CL_INVALID_PIPE_SIZE])
}
make_utest!(
    pipe_refused,
    requires = [PIPES],
    harm = ErrorCode,
    unnamed_params =
        [Row("clCreatePipe::error::packet_of_0", (0, 8)), Row("clCreatePipe::error::capacity_of_0", (4, 0))]
);
