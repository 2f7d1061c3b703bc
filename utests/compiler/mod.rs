//! The OpenCL C language and its compiler: control flow, memory, the preprocessor, build options and `printf`.

mod arrays;
mod branches;
mod idioms;
mod language;
mod loops;
mod macros;
mod options;
mod pointers;
mod printf;
mod program_scope;
mod qualifier_functions;
mod rejected;
mod snippet;
mod swizzle;
