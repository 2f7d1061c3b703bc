//! The pieces of C that a reproducer has only if its statements use them.

/// In the order in which they have to be defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Math,
    Mman,
    Unistd,
    Check,
    Wrong,
    Expect,
    Written,
    Given,
    LookUp,
    Checksum,
    Callback,
    ContextErrorCallback,
    SvmFreeCallback,
    NativeKernel,
    FromHalf,
    StartCapture,
    EndCapture,
    ExpectPrinted,
    PrintedIs,
    PrintedIsShuffled,
    FailUnlessFinished,
    UseSubDevice,
    AtPageEnd,
    FindDevice,
}

impl Helper {
    /// All the others that its definition uses, besides those that every reproducer has.
    pub fn needs(self) -> Vec<Self> {
        match self {
            Self::Expect | Self::ExpectPrinted => vec![Self::Wrong],
            Self::ContextErrorCallback | Self::SvmFreeCallback => vec![Self::Callback, Self::Unistd],
            Self::Callback | Self::StartCapture | Self::FailUnlessFinished => vec![Self::Unistd],
            Self::AtPageEnd => vec![Self::Mman, Self::Unistd],
            _ => Vec::new(),
        }
    }

    /// Whether a blank line goes before it.
    pub fn starts_paragraph(self) -> bool {
        self == Self::Check || self >= Self::Checksum
    }

    pub fn definition(self) -> &'static str {
        match self {
            Self::Math => "#include <math.h>\n",
            Self::Mman => "#include <sys/mman.h>\n",
            Self::Unistd => "#include <unistd.h>\n",
            Self::Check => include_str!("c/check.c"),
            Self::Wrong => include_str!("c/wrong.c"),
            Self::Checksum => include_str!("c/checksum.c"),
            Self::FindDevice => include_str!("c/find_device.c"),
            Self::Expect => include_str!("c/expect.c"),
            Self::Written => include_str!("c/written.c"),
            Self::Given => include_str!("c/given.c"),
            Self::Callback => include_str!("c/callback.c"),
            Self::ContextErrorCallback => include_str!("c/context_error_callback.c"),
            Self::SvmFreeCallback => include_str!("c/svm_free_callback.c"),
            Self::NativeKernel => include_str!("c/native_kernel.c"),
            Self::FromHalf => include_str!("c/from_half.c"),
            Self::StartCapture => include_str!("c/start_capture.c"),
            Self::EndCapture => include_str!("c/end_capture.c"),
            Self::ExpectPrinted => include_str!("c/expect_printed.c"),
            Self::PrintedIs => include_str!("c/printed_is.c"),
            Self::PrintedIsShuffled => include_str!("c/printed_is_shuffled.c"),
            Self::FailUnlessFinished => include_str!("c/fail_unless_finished.c"),
            Self::UseSubDevice => include_str!("c/use_sub_device.c"),
            Self::LookUp => include_str!("c/look_up.c"),
            Self::AtPageEnd => include_str!("c/at_page_end.c"),
        }
    }
}
