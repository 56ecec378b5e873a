//! The functions that scripts call. Each is declared once, with its type and its line of the manual,
//! and the editor's definitions and the reference are made from those.
//!
//! ```text
//! layer: arguments registering
//! layer: bots characters holders maps playing screens things world library
//! layer: describing
//! ```

mod arguments;
mod bots;
mod characters;
mod describing;
mod holders;
mod library;
mod maps;
mod playing;
mod registering;
mod screens;
mod things;
mod world;

pub(crate) use arguments::task_of;
pub use describing::{reference, type_definitions};
pub(crate) use library::install_library;
pub(crate) use registering::Registered;

use crate::context::PRELUDE;
use crate::handles::{Member, Members};
use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Result, Value};

/// What a member belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Game,
    Character,
    Thing,
}

struct Declaration {
    class: Class,
    name: &'static str,
    /// A function's starts with its parameters in brackets, without `self`.
    luau_type: &'static str,
    meaning: &'static str,
    member: Member,
}

pub(crate) struct Api<'a> {
    lua: &'a Lua,
    /// What the next declarations belong to.
    class: Class,
    declarations: Vec<Declaration>,
    /// Wraps a function so that the task yields after it.
    yielding: Function,
}

impl<'a> Api<'a> {
    pub fn declare_all(lua: &'a Lua) -> Result<Self> {
        // A function in Rust cannot yield, so one in Luau does that for it.
        let source = "local yield = coroutine.yield
            return function(begin) return function(...) begin(...) return yield() end end";
        let yielding = lua.load(source).set_name(format!("={PRELUDE}")).eval()?;
        let mut api = Self { lua, class: Class::Game, declarations: Vec::new(), yielding };
        for declare in [
            registering::declare,
            world::declare,
            maps::declare,
            characters::declare,
            bots::declare,
            things::declare,
            holders::declare,
            screens::declare,
            playing::declare,
        ] {
            declare(&mut api)?;
        }
        Ok(api)
    }

    pub fn take_members(&mut self, class: Class) -> Members {
        self.declarations
            .extract_if(.., |declared| declared.class == class)
            .map(|declared| (declared.name, declared.member))
            .collect()
    }

    fn add(&mut self, declaration: &'static str, meaning: &'static str, member: Member) {
        let end = declaration.find(['(', ':']).expect("a declaration has a type");
        let (name, luau_type) = (&declaration[..end], declaration[end..].trim_start_matches(": "));
        self.declarations.push(Declaration { class: self.class, name, luau_type, meaning, member });
    }

    /// `declaration` is such as `count(item: string) -> number`.
    fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        declaration: &'static str,
        meaning: &'static str,
        body: impl Fn(&Lua, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.checked(body).map(|function| self.add(declaration, meaning, Member::Method(function)))
    }

    /// A dot in place of a colon is the commonest slip, and would else be blamed on another argument.
    fn checked<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&Lua, A) -> Result<R> + Send + 'static,
    ) -> Result<Function> {
        let is_method = self.class != Class::Game;
        self.lua.create_function(move |lua, arguments: MultiValue| {
            if is_method && !arguments.front().is_some_and(Value::is_userdata) {
                return Err(Error::runtime(
                    "a method is called with a colon, as in player:give(\"apple\")",
                ));
            }
            body(lua, A::from_lua_multi(arguments, lua)?)
        })
    }

    /// `begin` says what the task waits for.
    fn waiting<A: FromLuaMulti>(
        &mut self,
        declaration: &'static str,
        meaning: &'static str,
        begin: impl Fn(&Lua, A) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.yielding
            .call(self.checked(begin)?)
            .map(|function| self.add(declaration, meaning, Member::Method(function)))
    }

    /// `declaration` is such as `name: string`.
    fn property<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        declaration: &'static str,
        meaning: &'static str,
        get: impl Fn(&Lua, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.lua
            .create_function(get)
            .map(|get| self.add(declaration, meaning, Member::Property { get, set: None }))
    }

    /// Lets scripts set the property that has just been declared.
    fn setter<A: FromLuaMulti>(
        &mut self,
        body: impl Fn(&Lua, A) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let Some(Declaration { member: Member::Property { set, .. }, .. }) =
            self.declarations.last_mut()
        else {
            unreachable!("a setter follows its property")
        };
        *set = Some(self.lua.create_function(body)?);
        Ok(())
    }
}
