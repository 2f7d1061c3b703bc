//! The baselines that the binary carries.

use cl_utest::KnownDriver;

macro_rules! known_driver {
    ($name:literal, $title:literal) => {
        KnownDriver {
            name: $name,
            title: $title,
            baseline: include_str!(concat!("../baselines/", $name, ".txt")),
            skips: "",
        }
    };
    ($name:literal, $title:literal, with_skips) => {
        KnownDriver {
            skips: include_str!(concat!("../baselines/", $name, ".skips.txt")),
            ..known_driver!($name, $title)
        }
    };
}

pub const ALL: &[KnownDriver] = &[
    known_driver!("pocl-7.1", "PoCL 7.1", with_skips),
    known_driver!("pocl-6.0", "PoCL 6.0", with_skips),
    known_driver!("pocl-5.0", "PoCL 5.0"),
    known_driver!("pocl-3.1", "PoCL 3.1"),
    known_driver!("intel", "Intel CPU 2026.2", with_skips),
    known_driver!("nvidia", "NVIDIA 580", with_skips),
    known_driver!("rusticl-26.2", "Rusticl 26.2", with_skips),
    known_driver!("rusticl", "Rusticl 22.3"),
    known_driver!("oclgrind", "Oclgrind 21.10"),
];
