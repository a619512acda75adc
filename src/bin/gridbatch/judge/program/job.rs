//! A job object: Windows keeps a program in it with all that the program starts, and kills them when it is closed.
//!
//! The system closes it if this process dies, in whatever way.

#![allow(unsafe_code)]

use std::{
    io,
    os::windows::{
        io::{AsRawHandle, HandleOrNull, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
    ptr,
};

use windows_sys::Win32::{
    Foundation::{HANDLE, NTSTATUS},
    System::{
        JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
            JobObjectExtendedLimitInformation, SetInformationJobObject,
        },
        Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED},
    },
};

// `ResumeThread` needs the first thread's handle, which stable Rust does not give.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

pub(super) struct JobObject(OwnedHandle);

impl JobObject {
    /// The program is held until it is in the job, so no child can start outside it.
    pub(super) fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Self::new()?;
        // In a group of its own it does not get the user's Ctrl-C, which would look like a crash.
        let mut leader = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.adopt_and_resume(&leader).inspect_err(|_| drop(leader.kill()))?;
        Ok((leader, job))
    }

    fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and nothing else owns the handle that comes back.
        let handle = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = Self(handle.try_into().map_err(|_| io::Error::last_os_error())?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crash must not wait for a click in a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (kind, len) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and `limits` is of that kind and length.
        match unsafe { SetInformationJobObject(job.0.as_raw_handle(), kind, (&raw const limits).cast(), len) }
        {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(job),
        }
    }

    fn adopt_and_resume(&self, leader: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), leader.as_raw_handle()) } == 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(leader.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("Windows did not let it run (status {status:#x})"))),
        }
    }
}
