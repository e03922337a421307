"""The system calls that student code may make.

Landlock leaves open Unix sockets, file modes, other processes' limits, new processes and, before
Linux 6.12, signals. This filter closes them, and needs neither Landlock nor root.
"""

import ctypes
import errno
import os
import struct
import tempfile
from collections.abc import Callable
from typing import Any

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync umask poll ppoll select pselect6
    brk mmap munmap mremap mprotect madvise mbind msync
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause exit exit_group
    alarm getitimer setitimer clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time
    times getrusage getrlimit getrandom uname sysinfo wait4
    getpid getppid gettid getuid geteuid getgid getegid
"""
# These fail as "not permitted". All others fail as "not implemented", on which libc falls back.
REFUSED = """
    socket socketpair fork vfork execve kill tkill tgkill ptrace setsid setrlimit
    chmod fchmod fchmodat chown fchown fchownat utimensat truncate link linkat symlink symlinkat
"""
_CLONE_THREAD = 0x10000
_FCNTL = (0, 1, 2, 3, 4, 1030)  # duplicates and flags; not F_SETOWN, which sends signals
_IOCTL = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_SET_SECCOMP, _FILTER_MODE = 22, 2


def build() -> Callable[[], None] | None:
    """A function that puts the filter on, or None where this system has no such filters."""
    try:
        import pyseccomp

        pyseccomp.SyscallFilter(pyseccomp.ALLOW).load()  # a trial, which also bars setuid programs
    except (ImportError, OSError, RuntimeError):
        return None
    with tempfile.TemporaryFile(dir=".") as file:
        _rules(pyseccomp).export_bpf(file)  # compiled once, not after every fork
        file.seek(0)
        program = file.read()
    code, prctl = ctypes.create_string_buffer(program), ctypes.CDLL(None).prctl

    def load() -> None:
        described = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
        if prctl(_SET_SECCOMP, _FILTER_MODE, described, 0, 0):
            raise OSError("cannot filter system calls")

    return load


def _rules(seccomp: Any) -> Any:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    refuse, arg, masked = seccomp.ERRNO(errno.EPERM), seccomp.Arg, seccomp.MASKED_EQ

    def add(action: int, name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # this processor has it
            rules.add_rule(action, name, *conditions)

    for name in ALLOWED.split():
        add(seccomp.ALLOW, name)
    for name in REFUSED.split():
        add(refuse, name)
    add(seccomp.ALLOW, "clone", arg(0, masked, _CLONE_THREAD, _CLONE_THREAD))
    add(refuse, "clone", arg(0, masked, _CLONE_THREAD, 0))
    add(seccomp.ALLOW, "prlimit64", arg(2, seccomp.EQ, 0))  # to read a limit, not to set one
    for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            add(seccomp.ALLOW, name, arg(1, seccomp.EQ, command))
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        add(seccomp.ALLOW, name, arg(flags, masked, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(seccomp.ALLOW, name, arg(flags, masked, os.O_ACCMODE, mode))
    return rules
