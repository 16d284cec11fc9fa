//! Finds headers along the search path, and asks for each path only once.

use std::io::ErrorKind;

use gimlet_base::{FileSystem, FxHashMap, IndexVec, Name, Options, Text, define_id};

use crate::headers::{self, BUILTIN_HEADER_FOLDER};

const STANDARD_FOLDERS: [&str; 3] =
    ["/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"];

/// A file that the output depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: String,
    pub is_system: bool,
}

pub struct Folder {
    pub path: String,
    pub is_system: bool,
}

/// The folders that `#include <...>` searches, in order.
pub fn search_path(options: &Options) -> Vec<Folder> {
    let options = &options.preprocessor;
    let mut system = options.system_folders.clone();
    if !options.no_standard_folders {
        system.push(BUILTIN_HEADER_FOLDER.into());
        let sysroot = options.sysroot.trim_end_matches('/');
        system.extend(STANDARD_FOLDERS.map(|folder| format!("{sysroot}{folder}")));
    }
    system.extend_from_slice(&options.last_folders);

    let same = |a: &str, b: &str| a.trim_end_matches('/') == b.trim_end_matches('/');
    // As in gcc, `-I` cannot move a system folder forward.
    let user =
        options.include_folders.iter().filter(|path| !system.iter().any(|it| same(it, path)));
    let mut folders: Vec<Folder> = Vec::new();
    for (path, is_system) in
        user.map(|path| (path, false)).chain(system.iter().map(|path| (path, true)))
    {
        if !folders.iter().any(|folder| same(&folder.path, path)) {
            folders.push(Folder { path: path.clone(), is_system });
        }
    }
    folders
}

define_id! {
    pub(crate) struct HeaderId;
}

pub(crate) struct Header {
    pub path: String,
    pub text: Text,
    /// While this macro is defined, including the header does nothing.
    pub guard: Option<Name>,
    is_dependency: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub header: HeaderId,
    pub is_system: bool,
    /// Where `#include_next` in this header goes on.
    pub next_folder: usize,
}

pub(crate) struct Search<'a> {
    files: &'a dyn FileSystem,
    folders: Vec<Folder>,
    /// The folders before this one are only for `#include "..."`.
    pub first_angled: usize,
    pub headers: IndexVec<HeaderId, Header>,
    by_path: FxHashMap<String, Option<HeaderId>>,
    pub dependencies: Vec<Dependency>,
    /// A buffer for the path being tried.
    path: String,
}

impl<'a> Search<'a> {
    pub fn new(options: &Options, files: &'a dyn FileSystem) -> Self {
        let quoted = &options.preprocessor.quote_folders;
        let folders = quoted.iter().map(|path| Folder { path: path.clone(), is_system: false });
        Self {
            files,
            folders: folders.chain(search_path(options)).collect(),
            first_angled: quoted.len(),
            headers: IndexVec::new(),
            by_path: FxHashMap::default(),
            dependencies: Vec::new(),
            path: String::new(),
        }
    }

    /// Looks in `nearby`, if given, then along the path from `first`. An error names a file that
    /// exists but cannot be read.
    pub fn find(
        &mut self,
        name: &str,
        nearby: Option<&str>,
        first: usize,
    ) -> Result<Option<Found>, String> {
        let is_absolute = name.starts_with('/');
        if let Some(folder) = if is_absolute { Some("") } else { nearby } {
            join(&mut self.path, folder, name);
            let found =
                self.open()?.map(|header| Found { header, is_system: false, next_folder: 0 });
            if found.is_some() || is_absolute {
                return Ok(found);
            }
        }
        for index in first..self.folders.len() {
            join(&mut self.path, &self.folders[index].path, name);
            if let Some(header) = self.open()? {
                let is_system = self.folders[index].is_system;
                return Ok(Some(Found { header, is_system, next_folder: index + 1 }));
            }
        }
        Ok(None)
    }

    fn open(&mut self) -> Result<Option<HeaderId>, String> {
        if let Some(&known) = self.by_path.get(&self.path) {
            return Ok(known);
        }
        let builtin = self.path.strip_prefix(BUILTIN_HEADER_FOLDER);
        let text = match builtin {
            Some(name) => headers::builtin_header(name.trim_start_matches('/')).map(Text::from),
            None => self.read()?,
        };
        let header = text.map(|text| {
            // A built-in header is no file, so `make` must never hear of it.
            let is_dependency = builtin.is_some();
            self.headers.push(Header { path: self.path.clone(), text, guard: None, is_dependency })
        });
        self.by_path.insert(self.path.clone(), header);
        Ok(header)
    }

    fn read(&self) -> Result<Option<Text>, String> {
        use ErrorKind::{IsADirectory, NotADirectory, NotFound};
        match self.files.read(&self.path) {
            Ok(text) => Ok(Some(text)),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => {
                Ok(None)
            }
            Err(error) => Err(format!("{}: {error}", self.path)),
        }
    }

    pub fn depend_on(&mut self, header: HeaderId, is_system: bool) {
        let header = &mut self.headers[header];
        if !std::mem::replace(&mut header.is_dependency, true) {
            self.dependencies.push(Dependency { path: header.path.clone(), is_system });
        }
    }
}

fn join(path: &mut String, folder: &str, name: &str) {
    path.clear();
    path.push_str(folder);
    if !folder.is_empty() && !folder.ends_with('/') {
        path.push('/');
    }
    path.push_str(name);
}
