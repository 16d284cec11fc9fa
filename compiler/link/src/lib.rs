//! Where the system keeps its linker, libraries and start-up files, and the command that links.
//!
//! Internal to Gimlet: this interface may change in any release.

mod command;
mod instrumentation;

use std::path::Path;

pub use command::DYNAMIC_LINKER;
use gimlet_compiler::options::LinkFlags;

pub const TARGET: &str = "x86_64-linux-gnu";

/// Distributions' names for the target, under which they install libgcc.
const VENDOR_TARGETS: [&str; 4] =
    [TARGET, "x86_64-redhat-linux", "x86_64-pc-linux-gnu", "x86_64-suse-linux"];

const LIBRARY_FOLDERS: [&str; 6] = [
    "/usr/lib/x86_64-linux-gnu",
    "/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/lib64",
    "/usr/lib",
    "/lib",
];

pub struct Toolchain {
    /// In the order of search.
    pub library_folders: Vec<String>,
    sysroot: String,
}

impl Toolchain {
    /// `more_folders` come after those of `-B`, and before the system's.
    pub fn find(flags: &LinkFlags, given_sysroot: &str, more_folders: Vec<String>) -> Self {
        let sysroot = given_sysroot.trim_end_matches('/');
        let mut folders = [flags.tool_folders.clone(), more_folders].concat();
        folders.extend(libgcc_folder(sysroot).or_else(|| libgcc_folder("")));
        folders.extend(LIBRARY_FOLDERS.map(|folder| format!("{sysroot}{folder}")));
        folders.retain(|folder| Path::new(folder).is_dir());
        Self { library_folders: folders, sysroot: given_sysroot.into() }
    }

    pub fn file(&self, name: &str) -> Option<String> {
        find_in(&self.library_folders, name)
    }

    fn start_file(&self, name: &str) -> Result<String, String> {
        self.file(name).ok_or_else(|| {
            format!(
                "cannot find {name}: linking needs the development files of the C library and of libgcc"
            )
        })
    }
}

/// A tool in a `-B` folder, or else its bare name, which `PATH` resolves.
pub fn program(flags: &LinkFlags, name: &str) -> String {
    find_in(&flags.tool_folders, name).unwrap_or_else(|| name.into())
}

fn find_in(folders: &[String], name: &str) -> Option<String> {
    let paths = folders.iter().map(|folder| format!("{}/{name}", folder.trim_end_matches('/')));
    paths.into_iter().find(|path| Path::new(path).exists())
}

/// That of the newest release installed.
fn libgcc_folder(sysroot: &str) -> Option<String> {
    let parents = ["lib", "lib64"]
        .into_iter()
        .flat_map(|lib| VENDOR_TARGETS.map(|target| format!("{sysroot}/usr/{lib}/gcc/{target}")));
    let entries = parents.flat_map(std::fs::read_dir).flatten().flatten();
    let releases = entries.filter(|entry| entry.path().join("crtbegin.o").exists());
    let newest = releases.max_by_key(|entry| {
        let name = entry.file_name();
        name.to_string_lossy().split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>()
    });
    newest?.path().into_os_string().into_string().ok()
}
