//! OpenCL C source: finding it by name, and putting several cases' kernels into one program.

mod compose;
mod folder;
mod names;
mod template;

pub(crate) use compose::{Composed, Unit, compose};
pub(crate) use folder::{KernelFolder, read_limited};
pub(crate) use names::{Names, RENAMED, Renaming, kernel_line};

use crate::cl::Device;
use crate::model::{Result, Stop, Version};
use std::fmt::Display;
use std::sync::Arc;
use template::Template;

type Defines = Vec<(String, String)>;

#[derive(Clone)]
enum Origin {
    File,
    Template,
    Text(Arc<str>),
    Shareable { text: Arc<str>, names: Vec<String> },
}

/// Says which kernel to build, and how. A plain `"name"` means kernel `name` in `name.cl`.
#[derive(Clone)]
#[must_use]
pub struct Source {
    origin: Origin,
    file: String,
    kernel: String,
    defines: Defines,
    part: Defines,
    options: Vec<String>,
    share_key: Vec<String>,
    newest_language: bool,
    preferred_language: Option<Version>,
    own_options_only: bool,
    renaming: Renaming,
}

impl Source {
    fn new(origin: Origin, file: String, kernel: &str) -> Self {
        Self {
            origin,
            file,
            kernel: kernel.to_owned(),
            defines: Defines::new(),
            part: Defines::new(),
            options: Vec::new(),
            share_key: Vec::new(),
            newest_language: false,
            preferred_language: None,
            own_options_only: false,
            renaming: Renaming::None,
        }
    }

    /// A kernel in `file`.cl, which is built whole.
    pub fn file(file: &str, kernel: &str) -> Self {
        Self::new(Origin::File, format!("{file}.cl"), kernel)
    }

    /// The kernel under the line `// template: KERNEL` in `file`.cl.
    ///
    /// Only the text above the file's first template and this template are built, in one program
    /// with the templates that other cases want from the file. Defines apply to the template alone.
    /// List the functions and types that it declares after its name on the marker line, so that
    /// each instance gets its own.
    pub fn template(file: &str, kernel: &str) -> Self {
        Self::new(Origin::Template, format!("{file}.cl"), kernel)
    }

    /// A kernel in the given text, which is built whole; `label` names it in build logs.
    pub fn text(label: &str, text: impl AsRef<str>, kernel: &str) -> Self {
        Self::new(Origin::Text(text.as_ref().into()), label.to_owned(), kernel)
    }

    /// As [`text`](Self::text), but it may share a program. `names` lists all that it declares at file scope.
    pub fn shareable(label: &str, text: impl AsRef<str>, kernel: &str, names: Vec<String>) -> Self {
        Self::new(Origin::Shareable { text: text.as_ref().into(), names }, label.to_owned(), kernel)
    }

    /// Adds `#define name value`; the name may have parameters.
    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        self.defines.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds a define for the block between the lines `// each part` and `// end part` of a template.
    ///
    /// Cases that differ only in these share one kernel, with the block repeated for each and `PART`
    /// defined as its number. The kernel's last parameter is a `uint` that the harness sets to the
    /// number of the launching case's part; only that part may store results.
    pub fn part(mut self, name: &str, value: impl Display) -> Self {
        self.part.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds build options.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Shares a program only with sources that have the same labels, where other kernels could hide or cause a bug.
    pub fn apart(mut self, label: &str) -> Self {
        self.share_key.push(label.to_owned());
        self
    }

    /// Builds as this OpenCL C version. Without one, the language is 1.x.
    pub fn language(self, version: Version) -> Self {
        self.option(format!("-cl-std=CL{version}"))
    }

    /// Builds as the newest OpenCL C version that the device has.
    pub fn newest_language(self) -> Self {
        Self { newest_language: true, ..self }
    }

    /// Builds as this OpenCL C version, unless the source names another or the run's `--build-options` do.
    pub fn preferring_language(self, version: Version) -> Self {
        Self { preferred_language: Some(version), ..self }
    }

    /// Leaves the run's `--build-options` out, for a test of what an option or its absence does.
    pub fn own_options_only(self) -> Self {
        Self { own_options_only: true, ..self }
    }

    /// A whole file with no defines. A suite has few of these, however many cases it has.
    pub(crate) fn is_plain_file(&self) -> bool {
        matches!(self.origin, Origin::File) && self.defines.is_empty()
    }

    pub(crate) fn renaming(self, renaming: Renaming) -> Self {
        Self { renaming, ..self }
    }

    /// `run_options` apply to the whole run; a `-cl-std` among them yields to the test's own.
    pub(crate) fn resolve(self, folder: &KernelFolder, device: &Device, run_options: &str) -> Result<Unit> {
        let run_options = if self.own_options_only { "" } else { run_options };
        let newest = self.newest_language && device.language() > Version(1, 0);
        let mut this = if newest { self.language(device.language()) } else { self };
        let sets_language = |options: &str| options.contains("-cl-std=");
        let has_language = this.options.iter().any(|option| sets_language(option));
        if let Some(version) = this.preferred_language.filter(|_| !has_language && !sets_language(run_options)) {
            this = this.language(version);
        }
        let extra = run_options.split_whitespace().filter(|option| !(has_language && sets_language(option)));
        this.options.extend(extra.map(Into::into));
        let (prelude, template) = match this.origin {
            Origin::File => (folder.text(&this.file)?, None),
            Origin::Text(text) => (text, None),
            Origin::Shareable { text, names } => ("".into(), Some(Template { text, line: 1, names })),
            Origin::Template => {
                let (prelude, template) = template::find(&folder.text(&this.file)?, &this.kernel)
                    .ok_or_else(|| Stop::fail(format!("{} has no line `// template: {}`", this.file, this.kernel)))?;
                (prelude, Some(template))
            }
        };
        let Self { file, kernel, defines, part, options, share_key, renaming, .. } = this;
        let options = options.join(" ").trim().to_owned();
        Ok(Unit { file, prelude, template, kernel, defines, part, options, share_key, renaming })
    }
}

impl From<&str> for Source {
    fn from(name: &str) -> Self {
        Self::file(name, name.rsplit('/').next().unwrap_or(name))
    }
}
