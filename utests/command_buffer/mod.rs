//! `cl_khr_command_buffer`: commands that are recorded once and enqueued many times.

use cl_utest::api::finish;
use cl_utest::sys::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR;
use cl_utest::{Data, NULL, Need, Outcome, Source, Test, call, create, make_utest};

const ITEMS: usize = 64;

/// Recording a copy and a launch runs neither. Each replay of the command buffer then runs both once, in the order of
/// their sync point.
///
/// Kernel: command_buffer.cl next_value
/// Spec: OpenCL API, Command-Buffers
fn record_and_replay(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::file("command_buffer", "next_value"))?;
    let queue = t.new_queue(t.device().info(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?)?;
    let mut expected = t.random::<u32>(ITEMS);
    let (values, previous) = (t.buffer(&expected)?, t.output::<u32>(ITEMS)?);
    let (size, mut copied) = (ITEMS * size_of::<u32>(), Data::<u32>::new(&[0]));

    kernel.set_args((&values, &previous))?;
    // SAFETY: each list is as long as its count says, and `copied` has room for one sync point.
    let commands = unsafe {
        let commands = create!(clCreateCommandBufferKHR(1, &[&queue], NULL))?;
        call!(clCommandCopyBufferKHR(
            &commands,
            NULL,
            NULL,
            &values,
            &previous,
            0,
            0,
            size,
            0,
            NULL,
            &mut copied,
            NULL
        ))?;
        call!(clCommandNDRangeKernelKHR(
            &commands,
            NULL,
            NULL,
            &kernel,
            1,
            NULL,
            &[ITEMS],
            NULL,
            1,
            &copied,
            NULL,
            NULL
        ))?;
        call!(clFinalizeCommandBufferKHR(&commands))?;
        commands
    };
    finish(&queue)?;
    t.check(&values.read()?).title("after recording").each(|i| expected[i])?;

    for replay in 1..=2 {
        // SAFETY: no host memory is passed.
        unsafe { call!(clEnqueueCommandBufferKHR(0, NULL, &commands, 0, NULL, NULL)) }?;
        finish(&queue)?;
        for (value, id) in expected.iter_mut().zip(0..) {
            *value = value.wrapping_mul(31).wrapping_add(id + 1);
        }
        t.check(&values.read()?).title(format!("after replay {replay}")).each(|i| expected[i])?;
    }
    commands.release()
}
make_utest!(record_and_replay, requires = [Need::Extension("cl_khr_command_buffer")]);
