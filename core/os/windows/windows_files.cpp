// The part of files.hpp that needs the Windows API.
#include "core/os/files.hpp"
#include "core/os/windows/handle.hpp"

namespace fftcheck::os {
namespace {

// Others may read, rename and remove it meanwhile, as on POSIX.
Handle open_to_write(const std::filesystem::path& path, DWORD disposition, DWORD flags = 0) {
  return Handle(::CreateFileW(path.c_str(), GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, flags, nullptr));
}

}  // namespace

struct AppendFile::State {
  std::filesystem::path path;
  Handle file;
  bool on_disk = false;

  void check(bool ok) const {
    if (!ok) throw_cannot_write(path, last_error());
  }
};

AppendFile::AppendFile(const std::filesystem::path& file, std::uint64_t keep_bytes)
    : state_(std::make_unique<State>()) {
  state_->path = file;
  state_->file = open_to_write(file, OPEN_ALWAYS);
  if (!state_->file) throw_cannot_create(file, last_error());
  state_->on_disk = ::GetFileType(state_->file.get()) == FILE_TYPE_DISK;
  if (!state_->on_disk) return;
  LARGE_INTEGER end{};
  end.QuadPart = static_cast<LONGLONG>(keep_bytes);
  state_->check(::SetFilePointerEx(state_->file.get(), end, nullptr, FILE_BEGIN) &&
                ::SetEndOfFile(state_->file.get()));
}

AppendFile::~AppendFile() = default;

void AppendFile::append(std::string_view bytes) { state_->check(write_all(state_->file, bytes)); }

// NTFS commits a file's name with its data.
void AppendFile::sync() {
  if (state_->on_disk) state_->check(::FlushFileBuffers(state_->file.get()));
}

void sync_folder(const std::filesystem::path& folder) {
  // Some file systems refuse this, and then there is nothing more to be done.
  const Handle handle = open_to_write(folder, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (handle) ::FlushFileBuffers(handle.get());
}

struct FolderLock::State {
  Handle file;
};

FolderLock::FolderLock(const std::filesystem::path& folder) : state_(std::make_unique<State>()) {
  state_->file = open_to_write(folder / ".lock", OPEN_ALWAYS);
  if (!state_->file) throw_cannot_create(folder, last_error());
  // Locks bind readers too, so this one lies far past the end, where a copy never reads.
  OVERLAPPED place{};
  place.OffsetHigh = 1;
  if (::LockFileEx(state_->file.get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &place)) {
    return;
  }
  if (::GetLastError() != ERROR_LOCK_VIOLATION) throw_cannot_create(folder, last_error());
  throw_folder_in_use(folder);
}

FolderLock::~FolderLock() = default;

}  // namespace fftcheck::os
