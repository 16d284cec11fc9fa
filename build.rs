//! Links `gimlet-cc` to start quickly. A build runs it once for each file, and most files are small.

fn main() {
    // At a fixed address, as gcc's own compiler is, it need not relocate 150 pages of tables.
    println!("cargo::rustc-link-arg-bin=gimlet-cc=-no-pie");
    // With the unwinder linked in, there is one library less to load.
    for word in ["-Wl,--whole-archive", "-l:libgcc_eh.a", "-Wl,--no-whole-archive"] {
        println!("cargo::rustc-link-arg-bin=gimlet-cc={word}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
