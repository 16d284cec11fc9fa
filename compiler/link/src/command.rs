//! The linker's command line: start-up files, inputs and default libraries.

use std::process::Command;

use gimlet_base::options::Sanitizers;
use gimlet_compiler::options::{LinkFlags, Spec};

use crate::instrumentation::Libraries;
use crate::{Toolchain, program};

pub const DYNAMIC_LINKER: &str = "/lib64/ld-linux-x86-64.so.2";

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

fn product(flags: &LinkFlags) -> Product {
    match flags {
        LinkFlags { relocatable: true, .. } => Product::Relocatable,
        LinkFlags { shared: true, .. } => Product::Shared,
        LinkFlags { static_pie: true, .. } => Product::StaticPie,
        LinkFlags { is_static: true, .. } => Product::Static,
        LinkFlags { no_pie: true, .. } => Product::FixedAddress,
        _ => Product::Pie,
    }
}

/// The files that go before the inputs, and those that go after the libraries.
fn start_files(flags: &LinkFlags) -> (Vec<&str>, Vec<&str>) {
    let (entry, begin, end) = match product(flags) {
        _ if flags.no_start_files => return Default::default(),
        Product::Relocatable => return Default::default(),
        Product::Shared => return (vec!["crti.o", "crtbeginS.o"], vec!["crtendS.o", "crtn.o"]),
        Product::Pie => ("Scrt1.o", "crtbeginS.o", "crtendS.o"),
        Product::StaticPie => ("rcrt1.o", "crtbeginS.o", "crtendS.o"),
        Product::FixedAddress => ("crt1.o", "crtbegin.o", "crtend.o"),
        Product::Static => ("crt1.o", "crtbeginT.o", "crtend.o"),
    };
    let entry = match flags.profiles {
        true if flags.static_pie => "grcrt1.o",
        true => "gcrt1.o",
        false => entry,
    };
    // These set the floating-point units for the whole process, which is no library's business.
    let modes = [flags.flushes_denormals.then_some("crtfastmath.o"), flags.precision_file];
    (vec![entry, "crti.o", begin], modes.into_iter().flatten().chain([end, "crtn.o"]).collect())
}

fn default_libraries(flags: &LinkFlags) -> Vec<String> {
    let product = product(flags);
    if product == Product::Relocatable || flags.no_default_libraries {
        return Vec::new();
    }
    let threads = flags.threads.then_some("-lpthread");
    let libc = match flags.no_libc {
        true => Vec::from_iter(threads.map(String::from)),
        false => flags.specs.lib.around(threads.into_iter().chain(["-lc"])),
    };
    if matches!(product, Product::Static | Product::StaticPie) || flags.static_libgcc {
        let libgcc = flags.specs.libgcc.around(["-lgcc", "-lgcc_eh"]);
        return [vec!["--start-group".into()], libgcc, libc, vec!["--end-group".into()]].concat();
    }
    let libgcc = ["-lgcc", "--push-state", "--as-needed", "-lgcc_s", "--pop-state"];
    let libgcc = flags.specs.libgcc.around(libgcc);
    [&libgcc[..], &libc, &libgcc].concat()
}

impl Toolchain {
    /// `inputs` are the objects, libraries and linker words, in order.
    pub fn linker(
        &self,
        flags: &LinkFlags,
        inputs: &[String],
        output: &str,
    ) -> Result<Command, String> {
        let mut command = Command::new(program(flags, flags.linker.as_deref().unwrap_or("ld")));
        command.args(["-o", output]);
        let (product, specs) = (product(flags), &flags.specs);
        let mut usual = vec!["-m", "elf_x86_64"];
        match product {
            Product::Pie | Product::FixedAddress => {
                usual.extend(["-dynamic-linker", DYNAMIC_LINKER])
            }
            Product::Static => usual.push("-static"),
            Product::StaticPie => {
                usual.extend(["-static", "-pie", "--no-dynamic-linker", "-z", "text"])
            }
            Product::Shared => usual.push("-shared"),
            Product::Relocatable => _ = command.arg("-r"),
        }
        if product != Product::Relocatable {
            usual.extend(["--build-id", "--eh-frame-hdr", "--hash-style=gnu"]);
            // A sanitizer's library looks up the functions that it stands in for in the others.
            usual.extend((flags.sanitizers == Sanitizers::NONE).then_some("--as-needed"));
        }
        command.args(specs.link.around(usual)).args((product == Product::Pie).then_some("-pie"));
        let sysroot = &self.sysroot;
        command.args((!sysroot.is_empty()).then(|| format!("--sysroot={sysroot}")));
        command.args(&flags.leading);
        let folders = self.library_folders.iter().map(|folder| format!("-L{folder}"));
        command.args(specs.link_libgcc.around(folders));

        let find = |spec: &Spec, names: &[&str]| {
            let usual =
                names.iter().filter(|_| !spec.drops_usual).map(|name| self.start_file(name));
            let usual = usual.collect::<Result<Vec<_>, _>>()?;
            Ok::<_, String>(if names.is_empty() { usual } else { spec.around(usual) })
        };
        let (first, last) = start_files(flags);
        let Libraries { before, after } = self.instrumentation(flags)?;
        command.args(find(&specs.startfile, &first)?).args(before).args(inputs).args(after);
        command.args(default_libraries(flags)).args(find(&specs.endfile, &last)?);
        Ok(command)
    }
}
