//! Times `run_utests` beside its peers in one run, with cold caches.

mod rig;

use clap::{Parser, ValueEnum};
use rig::{Result, Rig, checkout, median, time};
use std::path::PathBuf;
use std::process::Command;

/// Times run_utests beside its peers, with cold caches.
#[derive(Parser)]
struct Options {
    /// What to measure [default: all but the long ones, from piglit-all on]
    parts: Vec<Part>,
    /// The binary to time
    #[arg(long)]
    binary: PathBuf,
    /// The driver's .icd file or library
    #[arg(long)]
    driver: PathBuf,
    /// Where piglit is installed
    #[arg(long, default_value = "/usr/lib/x86_64-linux-gnu/piglit")]
    piglit: PathBuf,
    /// Options for every run of the suite, such as the driver's baseline
    #[arg(last = true)]
    suite_options: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum Part {
    /// One case by name, against a bare C program
    OneCase,
    /// --list
    List,
    /// run_utests.sh with nothing to rebuild
    Script,
    /// --quick
    Quick,
    /// The default run, and its time outside the driver
    Whole,
    /// The sub-group family, against one program for each case on one worker
    Subgroup,
    /// The builtin, compiler, image and runtime families
    Breadth,
    /// 1,000 generated kernels
    Generated,
    /// piglit's tests/cl/program/execute, against its tester
    Piglit,
    /// All of piglit's kernel files, against its tester
    PiglitAll,
    /// The default run on every core, against one
    Cores,
    /// The memory that ten default runs in one take
    Memory,
}

const PAIRS: usize = 9;
/// Selects what no argument does.
const WHOLE: &str = "--allnoissue";

fn one_case(rig: &Rig) -> Result<String> {
    let bare = rig.scratch.path().join("bare");
    time(Command::new("cc").arg(checkout().join("tools/bench/bare.c")).arg("-o").arg(&bare).arg("-lOpenCL"), &[0])?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS {
        ours.push(rig.suite(["compiler_group_size1"])?.seconds);
        theirs.push(rig.peer(Command::new(&bare).arg(checkout().join("kernels/compiler_group_size.cl")), &[0])?);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    Ok(format!("{ours:.3} s; a bare program {theirs:.3} s; {:.2}x its time", ours / theirs))
}

fn milliseconds(command: &mut Command) -> Result<String> {
    let times: Result<Vec<f64>> = (0..PAIRS).map(|_| Ok(time(command, &[0])?.0)).collect();
    Ok(format!("{:.0} ms", median(times?) * 1e3))
}

fn cores(rig: &Rig) -> Result<String> {
    let (all, count) = (rig.suite([WHOLE])?, std::thread::available_parallelism()?);
    let one = rig.suite_on_one_core([WHOLE])?.seconds;
    Ok(format!("{count} cores: {}; one core {one:.1} s; {:.1}x faster\n{}", all.rate(), one / all.seconds, all.timing))
}

fn subgroup(rig: &Rig) -> Result<String> {
    let shared = rig.suite(["subgroup"])?;
    let apart = rig.suite(["subgroup", "--isolate", "program", "-j1"])?;
    Ok(format!(
        "{}; --isolate program -j1 {:.1} s; {:.1}x faster",
        shared.rate(),
        apart.seconds,
        apart.seconds / shared.seconds
    ))
}

fn piglit(rig: &Rig, options: &Options, folders: &[&str]) -> Result<String> {
    let folders: Vec<PathBuf> = folders.iter().map(|folder| options.piglit.join(folder)).collect();
    let ours = rig.suite(&folders)?;
    let pipeline = r#"find "$@" \( -name '*.cl' -o -name '*.program_test' \) -print0 | xargs -0 -n1 -P"$(nproc)" sh -c '"$0" "$1" || :' "$0""#;
    let theirs = rig.peer(
        Command::new("sh").args(["-c", pipeline]).arg(options.piglit.join("bin/cl-program-tester")).args(&folders),
        &[0],
    )?;
    Ok(format!("{}; cl-program-tester {theirs:.1} s; {:.1}x faster", ours.rate(), theirs / ours.seconds))
}

fn measure(part: Part, rig: &Rig, options: &Options) -> Result<String> {
    match part {
        Part::OneCase => one_case(rig),
        Part::List => milliseconds(Command::new(&rig.binary).arg("--list")),
        Part::Script => milliseconds(Command::new(checkout().join("run_utests.sh")).arg("--version")),
        Part::Quick => Ok(rig.suite(["--quick"])?.rate()),
        Part::Whole => Ok(rig.suite([WHOLE])?.in_full()),
        Part::Subgroup => subgroup(rig),
        Part::Breadth => Ok(rig.suite(["builtin", "compiler", "image", "runtime"])?.rate()),
        Part::Generated => Ok(rig.suite(["--generate", "1000", "--no-shrink"])?.rate()),
        Part::Piglit => piglit(rig, options, &["tests/cl/program/execute"]),
        Part::PiglitAll => piglit(rig, options, &["tests/cl/program", "generated_tests/cl"]),
        Part::Cores => cores(rig),
        Part::Memory => Ok(rig.suite(["--repeat", "10"])?.in_full()),
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let Options { binary, driver, suite_options, .. } = &options;
    let rig = Rig {
        binary: binary.clone(),
        driver: driver.clone(),
        suite_options: suite_options.clone(),
        scratch: tempfile::tempdir()?,
    };
    let wanted =
        |part: &&Part| if options.parts.is_empty() { **part < Part::PiglitAll } else { options.parts.contains(part) };
    for &part in Part::value_variants().iter().filter(wanted) {
        let name = part.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        println!("{name:<11} {}", measure(part, &rig, &options)?);
    }
    Ok(())
}
