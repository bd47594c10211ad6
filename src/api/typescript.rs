//! The workbench's types, which are made from these.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use crate::model::handoff::Source;
use crate::model::line::Update;
use crate::model::reply::*;
use crate::model::{attachment::Attachment, line::Line, offer::Offer, request};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // What has no file of its own, such as a number or a list, needs no declaring.
        if T::output_path().is_some() && self.by_name.insert(T::name(&self.config), T::decl(&self.config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

impl Declarations {
    fn method<Params: TS + 'static, Reply: TS + 'static>(&mut self, name: &str) -> String {
        Params::visit_dependencies(self);
        self.visit::<Reply>();
        format!("  {name}: {{ params: {}, reply: {} }};\n", Params::inline(&self.config), Reply::name(&self.config))
    }
}

macro_rules! typescript {
    ($($method:literal $name:ident $fields:tt -> $reply:ty;)+) => {
        fn typescript() -> String {
            let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
            let methods = [$(all.method::<request::$name, $reply>($method)),+].concat();
            all.visit::<(Update, Failure, Source)>();
            let types: String = all.by_name.values().map(|declaration| format!("export {declaration}\n\n")).collect();
            format!("// Made from the Rust types by `cargo test --lib typescript`.\n\n{types}export type Methods = {{\n{methods}}};\n")
        }
    };
}

crate::with_requests!(typescript);

#[test]
fn the_workbench_has_the_types_of_today() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/src/api/types.ts");
    let today: String = typescript().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&today) {
        std::fs::write(&path, today).unwrap();
        panic!("{} was out of date, and has been written anew: commit it", path.display());
    }
}
