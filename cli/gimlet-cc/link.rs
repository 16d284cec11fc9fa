//! Links with the system's `ld`, run directly so that this works when `cc` is Gimlet.

use std::process::Command;

use crate::arguments::{Invocation, Words};
use crate::input::Input;
use crate::toolchain::{self, Toolchain};
use crate::{Result, host};

const DYNAMIC_LINKER: &str = "/lib64/ld-linux-x86-64.so.2";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Pie,
    FixedAddress,
    Static,
    StaticPie,
    Shared,
    /// `-r`
    Relocatable,
}

#[derive(Default)]
pub struct LinkFlags {
    /// `-B`
    pub tool_folders: Vec<String>,
    /// `-fuse-ld=`
    linker: Option<String>,
    /// Flags that go to the linker ahead of all inputs.
    leading: Vec<String>,
    /// Flags like `-shared` and `-nostdlib`, whose meaning depends on the others.
    switches: Vec<String>,
}

impl LinkFlags {
    /// Returns whether the flag is the linker's.
    pub fn flag(&mut self, word: &str, words: &mut Words, inputs: &mut Vec<Input>) -> Result<bool> {
        match word {
            "-shared" | "-static" | "-static-pie" | "-pie" | "-no-pie" | "-r" | "-nostdlib"
            | "-nostartfiles" | "-nodefaultlibs" | "-nolibc" | "-static-libgcc"
            | "-shared-libgcc" => self.switches.push(word.into()),
            "--shared" | "--static" => self.switches.push(word[1..].into()),
            "-s" => self.leading.push(word.into()),
            "-rdynamic" => self.leading.push("-export-dynamic".into()),
            "-e" | "-u" | "-z" => self.leading.extend([word.into(), words.value_after(word)?]),
            "-Xlinker" => inputs.push(Input::LinkerWord(words.value_after(word)?)),
            _ if let Some(list) = word.strip_prefix("-Wl,") => {
                inputs.extend(list.split(',').map(|word| Input::LinkerWord(word.into())))
            }
            _ if let Some(name) = word.strip_prefix("-fuse-ld=") => {
                self.linker = Some(format!("ld.{name}"))
            }
            _ if let Some(name) = words.value_of("-l", word)? => {
                inputs.push(Input::LinkerWord(format!("-l{name}")))
            }
            _ if let Some(folder) = words.value_of("-L", word)? => {
                self.leading.push(format!("-L{folder}"))
            }
            _ if let Some(script) = words.value_of("-T", word)? => {
                self.leading.push(format!("-T{script}"))
            }
            _ if let Some(folder) = words.value_of("-B", word)? => self.tool_folders.push(folder),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }

    fn product(&self) -> Product {
        let last_pie =
            self.switches.iter().rfind(|switch| matches!(switch.as_str(), "-pie" | "-no-pie"));
        match () {
            _ if self.has("-r") => Product::Relocatable,
            _ if self.has("-shared") => Product::Shared,
            _ if self.has("-static-pie") => Product::StaticPie,
            _ if self.has("-static") => Product::Static,
            _ if last_pie.is_some_and(|switch| switch == "-no-pie") => Product::FixedAddress,
            _ => Product::Pie,
        }
    }

    /// The files that go before the inputs, and those that go after the libraries.
    fn start_files(&self) -> (&[&str], &[&str]) {
        const END_PIC: &[&str] = &["crtendS.o", "crtn.o"];
        const END: &[&str] = &["crtend.o", "crtn.o"];
        match self.product() {
            _ if self.has("-nostdlib") || self.has("-nostartfiles") => (&[], &[]),
            Product::Relocatable => (&[], &[]),
            Product::Pie => (&["Scrt1.o", "crti.o", "crtbeginS.o"], END_PIC),
            Product::StaticPie => (&["rcrt1.o", "crti.o", "crtbeginS.o"], END_PIC),
            Product::Shared => (&["crti.o", "crtbeginS.o"], END_PIC),
            Product::FixedAddress => (&["crt1.o", "crti.o", "crtbegin.o"], END),
            Product::Static => (&["crt1.o", "crti.o", "crtbeginT.o"], END),
        }
    }

    fn default_libraries(&self, uses_threads: bool) -> Vec<&str> {
        let product = self.product();
        if product == Product::Relocatable || self.has("-nostdlib") || self.has("-nodefaultlibs") {
            return Vec::new();
        }
        let threads = uses_threads.then_some("-lpthread");
        let libc: Vec<_> =
            threads.into_iter().chain((!self.has("-nolibc")).then_some("-lc")).collect();
        if matches!(product, Product::Static | Product::StaticPie) || self.has("-static-libgcc") {
            return [&["--start-group", "-lgcc", "-lgcc_eh"], &libc[..], &["--end-group"]].concat();
        }
        let libgcc = ["-lgcc", "--push-state", "--as-needed", "-lgcc_s", "--pop-state"];
        [&libgcc, &libc[..], &libgcc].concat()
    }
}

/// `inputs` are the objects, libraries and linker words, in order.
pub fn link(invocation: &Invocation, inputs: &[String]) -> Result<()> {
    let flags = &invocation.link;
    let toolchain = Toolchain::find(invocation);
    let mut command =
        Command::new(toolchain::program(invocation, flags.linker.as_deref().unwrap_or("ld")));
    command.args(["-m", "elf_x86_64", "-o", invocation.output.as_deref().unwrap_or("a.out")]);
    command.args::<&[&str], _>(match flags.product() {
        Product::Pie => &["-pie", "-dynamic-linker", DYNAMIC_LINKER],
        Product::FixedAddress => &["-dynamic-linker", DYNAMIC_LINKER],
        Product::Static => &["-static"],
        Product::StaticPie => &["-static", "-pie", "--no-dynamic-linker", "-z", "text"],
        Product::Shared => &["-shared"],
        Product::Relocatable => &["-r"],
    });
    if flags.product() != Product::Relocatable {
        command.args(["--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed"]);
    }
    let sysroot = &invocation.options.preprocessor.sysroot;
    command.args((!sysroot.is_empty()).then(|| format!("--sysroot={sysroot}")));
    command.args(&flags.leading);
    command.args(toolchain.library_folders.iter().map(|folder| format!("-L{folder}")));

    let find = |names: &[&str]| {
        names.iter().map(|name| toolchain.start_file(name)).collect::<Result<Vec<_>>>()
    };
    let (first, last) = flags.start_files();
    let uses_threads = invocation.compiler_words.iter().any(|word| word == "-pthread");
    command
        .args(find(first)?)
        .args(inputs)
        .args(flags.default_libraries(uses_threads))
        .args(find(last)?);
    host::run(&mut command, invocation.verbose)
}
