//! Programs in C++, Java and Python.
