//! Where kernel files come from: `OCL_KERNEL_PATH` first, then the suite's own.

use crate::{Result, Stop};
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

pub struct KernelFolder {
    /// Searched in order.
    pub folders: Vec<PathBuf>,
    pub embedded: &'static include_dir::Dir<'static>,
    loaded: RefCell<HashMap<String, Rc<str>>>,
}

impl KernelFolder {
    pub fn new(folders: Vec<PathBuf>, embedded: &'static include_dir::Dir<'static>) -> Self {
        Self { folders, embedded, loaded: RefCell::default() }
    }

    pub fn text(&self, file: &str) -> Result<Rc<str>> {
        if let Some(text) = self.loaded.borrow().get(file) {
            return Ok(Rc::clone(text));
        }
        let text: Rc<str> = match self.folders.iter().map(|folder| folder.join(file)).find(|path| path.exists()) {
            Some(path) => crate::text::read_text(&path).map_err(|fatal| Stop::fail(fatal.message))?.into(),
            None => match self.embedded.get_file(file) {
                Some(embedded) => crate::text::decode(embedded.contents()).into(),
                None => return Err(Stop::fail(format!("there is no kernel file {file}"))),
            },
        };
        self.loaded.borrow_mut().insert(file.to_owned(), Rc::clone(&text));
        Ok(text)
    }
}
