//! Finds headers along the search path, and asks for each path only once.

use std::io::ErrorKind;

use gimlet_base::{
    FileSystem, FxHashMap, FxHashSet, Identity, IndexVec, Name, Options, Text, define_id,
};

use crate::headers::{self, BUILTIN_HEADER_FOLDER};

const STANDARD_FOLDERS: [&str; 3] =
    ["/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"];

/// A file that the output depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: String,
    pub is_system: bool,
}

/// Each path that the file system was asked about, in no order. Where all of them lead to the same
/// things, or again to nothing, the same source and options give the same output.
#[derive(Debug, Default)]
pub struct Lookups {
    pub read: Vec<String>,
    pub identified: Vec<String>,
}

pub struct Folder {
    pub path: String,
    pub is_system: bool,
}

/// The folders that `#include` searches, in order. Each is there once, under its first name.
pub struct SearchPath {
    pub folders: Vec<Folder>,
    /// The folders before this one are only for `#include "..."`.
    pub first_angled: usize,
}

impl SearchPath {
    pub fn new(options: &Options, files: &dyn FileSystem) -> Self {
        Self::identified_by(options, |path| identity(files, path))
    }

    /// As in gcc, neither `-I` nor `-iquote` can move a system folder forward.
    fn identified_by(
        options: &Options,
        mut identify: impl FnMut(&str) -> Option<Identity>,
    ) -> Self {
        let options = &options.preprocessor;
        let root = options.header_sysroot.as_ref().unwrap_or(&options.sysroot);
        let sysroot = root.trim_end_matches('/');
        let in_sysroot =
            |path: &String| match path.strip_prefix('=').or(path.strip_prefix("$SYSROOT")) {
                Some(rest) if !root.is_empty() => format!("{sysroot}{rest}"),
                _ => path.clone(),
            };
        let mut system = options.system_folders.clone();
        if !options.no_standard_folders {
            system.push(BUILTIN_HEADER_FOLDER.into());
            system.extend(STANDARD_FOLDERS.map(|folder| format!("{sysroot}{folder}")));
        }
        system.extend_from_slice(&options.last_folders);

        let mut distinct = |paths: &[String], seen: &mut FxHashSet<Identity>, is_system| {
            let folder = |path: &String| {
                let path = in_sysroot(path);
                let identity = identify(&path).filter(|it| seen.insert(it.clone()))?;
                Some((Folder { path, is_system }, identity))
            };
            paths.iter().filter_map(folder).collect::<Vec<_>>()
        };
        let mut seen = FxHashSet::default();
        let system = distinct(&system, &mut seen, true);
        let mut quoted = distinct(&options.quote_folders, &mut seen.clone(), false);
        let angled = distinct(&options.include_folders, &mut seen, false);
        quoted.pop_if(|(_, last)| angled.first().is_some_and(|(_, first)| first == last));
        Self {
            first_angled: quoted.len(),
            folders: [quoted, angled, system].into_iter().flatten().map(|it| it.0).collect(),
        }
    }
}

define_id! {
    pub(crate) struct HeaderId;
}

#[derive(Clone)]
pub(crate) struct Header {
    pub path: String,
    pub text: Text,
    /// While this macro is defined, including the header does nothing.
    pub guard: Option<Name>,
    is_dependency: bool,
}

/// All that has been learnt of the file system.
#[derive(Clone, Default)]
pub(crate) struct Headers {
    pub list: IndexVec<HeaderId, Header>,
    by_path: FxHashMap<String, Option<HeaderId>>,
    identities: FxHashMap<String, Option<Identity>>,
    pub dependencies: Vec<Dependency>,
}

impl Headers {
    fn identify(&mut self, files: &dyn FileSystem, path: &str) -> Option<Identity> {
        self.identities.entry(path.into()).or_insert_with(|| identity(files, path)).clone()
    }

    pub fn depend_on(&mut self, header: HeaderId, is_system: bool) {
        let header = &mut self.list[header];
        if !std::mem::replace(&mut header.is_dependency, true) {
            self.dependencies.push(Dependency { path: header.path.clone(), is_system });
        }
    }

    pub fn finish(self) -> (Vec<Dependency>, Lookups) {
        let is_outside = |path: &String| !path.starts_with(BUILTIN_HEADER_FOLDER);
        let read = self.by_path.into_keys().filter(is_outside).collect();
        let identified = self.identities.into_keys().filter(is_outside).collect();
        (self.dependencies, Lookups { read, identified })
    }

    /// Whether each path that was tried still leads to the same thing, or still to nothing.
    pub fn are_current(&self, files: &dyn FileSystem) -> bool {
        let same = |now: &Text, then: &Text| Text::ptr_eq(now, then) || now == then;
        let mut tried = self.by_path.iter().filter(|it| !it.0.starts_with(BUILTIN_HEADER_FOLDER));
        tried.all(|(path, &header)| match (read(files, path), header) {
            (Ok(Some(now)), Some(header)) => same(&now, &self.list[header].text),
            (now, header) => now == Ok(None) && header.is_none(),
        }) && self.identities.iter().all(|(path, then)| identity(files, path) == *then)
    }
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
    pub headers: Headers,
    /// A buffer for the path being tried.
    path: String,
}

impl<'a> Search<'a> {
    pub fn new(options: &Options, files: &'a dyn FileSystem) -> Self {
        let mut headers = Headers::default();
        let SearchPath { folders, first_angled } =
            SearchPath::identified_by(options, |path| headers.identify(files, path));
        Self { files, folders, first_angled, headers, path: String::new() }
    }

    /// One with no folders to look in.
    pub fn nowhere(&self) -> Self {
        let (folders, first_angled, headers, path) = Default::default();
        Self { files: self.files, folders, first_angled, headers, path }
    }

    pub fn has_folder(&mut self, path: &str) -> bool {
        self.headers.identify(self.files, path).is_some()
    }

    /// Whether `header` is the file that was read at `path`, and held `text`.
    pub fn is_same_file(&mut self, header: HeaderId, path: &str, text: &Text) -> bool {
        let header = &self.headers.list[header];
        if header.path == path || header.text != *text {
            return header.path == path;
        }
        let own_path = header.path.clone();
        let mut identify = |path| self.headers.identify(self.files, path);
        identify(path).is_some_and(|it| Some(it) == identify(&own_path))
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
            if let Some(header) = self.open_in_folder(index, name)? {
                let is_system = self.folders[index].is_system;
                return Ok(Some(Found { header, is_system, next_folder: index + 1 }));
            }
        }
        Ok(None)
    }

    /// Like `find`. Where a header is missing, its precompiled form will do: Meson and qmake put only
    /// that on the path.
    pub fn find_or_precompiled(
        &mut self,
        name: &str,
        nearby: Option<&str>,
        first: usize,
    ) -> Result<Option<Found>, String> {
        if let Some(found) = self.find(name, nearby, first)? {
            return Ok(Some(found));
        }
        for suffix in [".gch", ".gch/c"] {
            if let Some(found) = self.find(&format!("{name}{suffix}"), nearby, first)?
                && headers::is_precompiled(&self.headers.list[found.header].text)
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The headers of libgcc's libraries count as being among the built-in ones.
    fn open_in_folder(&mut self, index: usize, name: &str) -> Result<Option<HeaderId>, String> {
        join(&mut self.path, &self.folders[index].path, name);
        let mut header = self.open()?;
        if header.is_none()
            && self.folders[index].path == BUILTIN_HEADER_FOLDER
            && headers::comes_with_libgcc(name)
        {
            for folder in headers::LIBGCC_FOLDERS {
                join(&mut self.path, folder, name);
                header = self.open()?;
                if header.is_some() {
                    break;
                }
            }
        }
        Ok(header)
    }

    fn open(&mut self) -> Result<Option<HeaderId>, String> {
        let (Headers { list, by_path, .. }, path) = (&mut self.headers, &self.path);
        if let Some(&known) = by_path.get(path) {
            return Ok(known);
        }
        let builtin = path.strip_prefix(BUILTIN_HEADER_FOLDER);
        let text = match builtin {
            Some(name) => headers::builtin_header(name.trim_start_matches('/')).map(Text::from),
            None => read(self.files, path)?,
        };
        let header = text.map(|text| {
            // A built-in header is no file, so `make` must never hear of it.
            let is_dependency = builtin.is_some();
            list.push(Header { path: path.clone(), text, guard: None, is_dependency })
        });
        by_path.insert(path.clone(), header);
        Ok(header)
    }
}

fn identity(files: &dyn FileSystem, path: &str) -> Option<Identity> {
    match path.starts_with(BUILTIN_HEADER_FOLDER) {
        true => Some(Identity::of_name(path)),
        false => files.identity(path),
    }
}

fn read(files: &dyn FileSystem, path: &str) -> Result<Option<Text>, String> {
    use ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match files.read(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        Err(error) => Err(format!("{path}: {error}")),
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
