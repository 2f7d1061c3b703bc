//! The command line's options for other routes to the device.

use crate::exit::Fatal;
use crate::model::{Route, SpirvOptions, SpirvTools, Version};
use clap::{ArgAction, Args};
use std::process::{Command, Stdio};
use std::time::Duration;

const ADVICE: &str = "install clang-19, llvm-spirv-19 and spirv-tools from conda-forge, as run_utests.sh does, \
                      or name the tools with --clang, --llvm-spirv and --spirv-val";

#[derive(Args)]
#[command(next_help_heading = "Routes")]
pub struct RouteOptions {
    /// Run the selection by these routes, as cases named via::ROUTE::NAME
    #[arg(long, value_name = "ROUTE,...", value_delimiter = ',', ignore_case = true, action = ArgAction::Append)]
    pub via: Vec<Route>,
    /// The newest SPIR-V that the spirv route may use [default: the device's newest]
    #[arg(long, value_name = "MAJOR.MINOR", value_parser = parse_version)]
    pub spirv_version: Option<Version>,
    /// Let Clang optimise the modules of the spirv route
    #[arg(long, alias = "spirv-optimize")]
    pub spirv_optimise: bool,
    /// Clang, for the spirv route
    #[arg(long, value_name = "COMMAND", env = "CL_UTEST_CLANG", default_value = "clang-19")]
    clang: String,
    /// The SPIR-V translator of the same LLVM
    #[arg(long, value_name = "COMMAND", env = "CL_UTEST_LLVM_SPIRV", default_value = "llvm-spirv-19")]
    llvm_spirv: String,
    /// The SPIR-V validator
    #[arg(long, value_name = "COMMAND", env = "CL_UTEST_SPIRV_VAL", default_value = "spirv-val")]
    spirv_val: String,
}

fn parse_version(text: &str) -> Result<Version, &'static str> {
    Version::within(text)
        .filter(|version| version.0 == 1 && text.split_whitespace().count() == 1)
        .ok_or("expected a version such as 1.2")
}

impl RouteOptions {
    pub fn spirv(&self) -> SpirvOptions {
        SpirvOptions { version: self.spirv_version, optimised: self.spirv_optimise }
    }

    /// A command with an open quote has no words, which [`check_tools`](Self::check_tools) refuses.
    pub fn tools(&self, timeout: Duration) -> SpirvTools {
        let [clang, translator, validator] = self.commands().map(|(_, it)| shlex::split(it).unwrap_or_default());
        SpirvTools { clang, translator, validator, time_limit: timeout / 2 }
    }

    /// Each tool's option and command.
    pub fn commands(&self) -> [(&'static str, &str); 3] {
        [("--clang", &self.clang), ("--llvm-spirv", &self.llvm_spirv), ("--spirv-val", &self.spirv_val)]
    }

    /// Without its tools, the `spirv` route would skip every case.
    pub fn check_tools(&self) -> Result<(), Fatal> {
        for (option, command) in self.commands() {
            let words = shlex::split(command).unwrap_or_default();
            let (program, arguments) =
                words.split_first().ok_or_else(|| Fatal::usage(format!("{option} is empty, or has an open quote")))?;
            let cause = match Command::new(program).args(arguments).arg("--version").stdin(Stdio::null()).output() {
                Ok(output) if output.status.success() => continue,
                Ok(output) => format!("it ends with {}", output.status),
                Err(error) => error.to_string(),
            };
            return Err(Fatal::usage(format!("the spirv route cannot run {command}: {cause}\n{ADVICE}")));
        }
        Ok(())
    }
}
