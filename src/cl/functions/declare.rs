//! Turns each entry of the table into its facts and into a Rust function that makes the call.

macro_rules! functions {
    ($($provider:expr => {$(
        fn $name:ident $parameters:tt -> $returns:ident $(($kind:ident))?, $account:ident
            $(, $role:ident $({ $($field:tt)* })?)?;
    )*})*) => {
        /// Each function's position in [`ALL`].
        #[allow(non_camel_case_types, reason = "the names are the specification's")]
        enum Position { $($($name,)*)* }

        pub(in crate::cl) static ALL: &[Function] = &[$($(Function {
            name: Cow::Borrowed(stringify!($name)),
            provider: $provider,
            returns: Returns::$returns $((ObjectKind::$kind))?,
            account: Account::$account,
            role: optional!($(Role::$role $({ $($field)* })?)?),
        },)*)*];

        $($(function!($name $parameters $returns);)*)*
    };
}

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

macro_rules! function {
    ($name:ident ($($parameter:ident: $type:ty),*) $returns:ident) => {
        /// # Safety
        /// See [`call!`](crate::call).
        pub unsafe fn $name(call: &Call, $($parameter: $type),*) -> output!($returns) {
            invoke!($returns, call, Position::$name as usize, $($parameter: $type),*)
        }
    };
    (
        $name:ident (
            $($before:ident: $before_type:ty),*;
            [$($revision:literal),*] $added:ident: $added_type:ty;
            $($after:ident: $after_type:ty),*
        ) $returns:ident
    ) => {
        /// # Safety
        /// See [`call!`](crate::call).
        pub unsafe fn $name(
            call: &Call, $($before: $before_type,)* $added: $added_type, $($after: $after_type),*
        ) -> output!($returns) {
            let (position, index) = (Position::$name as usize, [$(stringify!($before)),*].len());
            if call.keeps_argument(position, Revision($($revision),*), index, $added.is_null())? {
                invoke!(
                    $returns, call, position, $($before: $before_type,)* $added: $added_type, $($after: $after_type),*
                )
            } else {
                invoke!($returns, call, position, $($before: $before_type,)* $($after: $after_type),*)
            }
        }
    };
}

macro_rules! output {
    (Status) => { Outcome };
    (Nothing) => { Outcome };
    (Object) => { Result<$crate::cl::Handle> };
    (Address) => { Result<$crate::cl::Handle> };
}

macro_rules! invoke {
    (Status, $call:ident, $position:expr, $($parameter:ident: $type:ty),*) => {
        $call.for_status($position, &|address| through!(address, ($($parameter: $type),*) -> cl_int))
    };
    (Object, $call:ident, $position:expr, $($parameter:ident: $type:ty),*) => {
        $call.for_object($position, &|address, errcode_ret| {
            through!(address, ($($parameter: $type,)* errcode_ret: *mut cl_int) -> *mut c_void)
        })
    };
    (Address, $call:ident, $position:expr, $($parameter:ident: $type:ty),*) => {
        $call.for_address($position, &|address| through!(address, ($($parameter: $type),*) -> *mut c_void))
    };
    (Nothing, $call:ident, $position:expr, $($parameter:ident: $type:ty),*) => {
        $call.for_nothing($position, &|address| through!(address, ($($parameter: $type),*) -> ()))
    };
}

macro_rules! through {
    ($address:ident, ($($parameter:ident: $type:ty),*) -> $returned:ty) => {{
        type Typed = unsafe extern "system" fn($($type),*) -> $returned;
        // SAFETY: the address was found by the name that the table has this signature under, and the caller of the
        // enclosing function vouches for the arguments.
        unsafe { (*(&raw const $address).cast::<Typed>())($($parameter),*) }
    }};
}
