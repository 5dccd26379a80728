//! Writes the JavaScript and the types for a WebAssembly module.
//!
//! wasm-bindgen's own command would do, but it must have the very version that the module was built with. This
//! one shares the module's lock file.
//!
//! It is an example, since `cargo install --git URL` refuses a repository in which two packages have binaries.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        anyhow::bail!("usage: bindgen MODULE FOLDER NAME");
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        // This makes an argument of the wrong type an exception, where it could be a trap.
        .debug(true)
        .generate(folder)
}
