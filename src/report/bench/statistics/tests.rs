use super::*;
use crate::model::{Clock, WorkUnit};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Gives the logarithm of a process's time.
type Noise = fn(&mut ChaCha8Rng) -> f64;

/// About normal, with a deviation of 3%.
fn even(rng: &mut ChaCha8Rng) -> f64 {
    0.06 * (0..3).map(|_| rng.random_range(-0.5..0.5)).sum::<f64>()
}

fn with_stalls(rng: &mut ChaCha8Rng) -> f64 {
    even(rng) + if rng.random_bool(0.05) { rng.random_range(0.5..3.0) } else { 0.0 }
}

fn of_two_kinds(rng: &mut ChaCha8Rng) -> f64 {
    even(rng) / 10.0 + if rng.random_bool(0.5) { 0.7 } else { 0.0 }
}

fn series(samples: impl IntoIterator<Item = f64>) -> Series {
    Series { clock: Clock::Host, unit: WorkUnit::Call, samples: samples.into_iter().collect() }
}

/// Samples one of `comparisons` benchmarks as a run does, for 45 rounds at most.
fn verdict(rng: &mut ChaCha8Rng, noise: Noise, ratio: f64, comparisons: usize) -> Verdict {
    let (mut old, mut new) = (series([]), series([]));
    let decide = |old: &Series, new: &Series, look| Comparison::of_pairs(old, new, look, comparisons).unwrap().verdict;
    for round in 1..=45 {
        let load = rng.random_range(1.0..3.0);
        old.samples.push(load * noise(rng).exp());
        new.samples.push(load * noise(rng).exp() * ratio);
        if LOOKS.contains(&round) && decide(&old, &new, Look::Planned) != Verdict::Undecided {
            return decide(&old, &new, Look::Planned);
        }
    }
    decide(&old, &new, Look::Last)
}

fn count(wanted: Verdict, runs: usize, noise: Noise, ratio: f64, comparisons: usize) -> usize {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    (0..runs).filter(|_| (0..comparisons).any(|_| verdict(rng, noise, ratio, comparisons) == wanted)).count()
}

#[test]
fn a_driver_is_seldom_slower_than_itself_in_any_of_many_benchmarks() {
    for noise in [even, with_stalls, of_two_kinds] {
        let false_alarms = count(Verdict::Slower, 100, noise, 1.0, 20);
        assert!(false_alarms <= 4, "{false_alarms} of 100 runs");
    }
}

#[test]
fn a_tenth_more_or_less_is_found_despite_stalls_and_load() {
    assert!(count(Verdict::Slower, 100, with_stalls, 1.1, 1) >= 95);
    assert!(count(Verdict::Faster, 100, with_stalls, 1.0 / 1.1, 1) >= 95);
    assert_eq!(count(Verdict::Unchanged, 100, with_stalls, 1.1, 1), 0);
}

#[test]
fn only_a_narrow_interval_is_unchanged() {
    assert!(count(Verdict::Unchanged, 100, even, 1.0, 1) >= 95);
    assert!(count(Verdict::Undecided, 100, |rng| 10.0 * even(rng), 1.0, 1) >= 95);
    assert_eq!(count(Verdict::Unchanged, 100, of_two_kinds, 1.1, 1), 0);
}

#[test]
fn too_few_samples_decide_nothing() {
    let (old, new) = (series([1.0; LEAST_SAMPLES - 1]), series([9.0; LEAST_SAMPLES - 1]));
    for found in [Comparison::of_pairs(&old, &new, Look::Last, 1), Comparison::of_runs(&old, &series([9.0]), 1)] {
        assert_eq!(found.map(|it| (it.interval, it.verdict)), Some((None, Verdict::Undecided)));
    }
}

#[test]
fn the_interval_of_separate_runs_is_welch_s() {
    // Each has a variance of 0.035, so t has 10 degrees of freedom, and its table gives 2.228.
    let logarithms = |first: f64| series((0..6).map(|step| (first + 0.1 * f64::from(step)).exp()));
    let found = Comparison::of_runs(&logarithms(0.0), &logarithms(1.0), 1).unwrap();
    let radius = 2.228 * (2.0 * 0.035_f64 / 6.0).sqrt();
    let [low, high] = found.interval.unwrap().map(f64::ln);
    assert!((low - (1.0 - radius)).abs() < 1e-4 && (high - (1.0 + radius)).abs() < 1e-4, "{found:?}");
    assert_eq!(found.verdict, Verdict::Slower);
}

#[test]
fn identical_samples_are_unchanged_and_unlike_series_are_not_compared() {
    let same = series([2.0; 8]);
    assert_eq!(Comparison::of_runs(&same, &same, 50).unwrap().verdict, Verdict::Unchanged);
    assert_eq!(Comparison::of_runs(&same, &Series { clock: Clock::Cpu, ..same.clone() }, 1), None);
}
