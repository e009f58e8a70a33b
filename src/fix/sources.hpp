#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "code/inspect.hpp"
#include "fix/fix.hpp"

namespace krnopt::fix {

// The files that an edit of one kernel may change, which it sees as one text: the user's headers that the kernel's file
// includes, that file, and the others that launch the kernel.
class Sources {
 public:
  // The kernel's own file alone.
  Sources(fs::path path, std::string kernel);
  // Adds the others, from the project around it.
  void gather(const code::Options& build);

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] const std::vector<fs::path>& files() const { return files_; }
  // The file through which it is compiled: for a header, one that includes it, where there is one.
  [[nodiscard]] const fs::path& unit() const { return unit_; }

  [[nodiscard]] std::string text_in(Workspace& files) const;
  [[nodiscard]] Texts texts_of(const std::string& text) const;
  // The unit's text, with the files as this text has them.
  [[nodiscard]] std::string unit_text(const std::string& text) const;
  // With the unit's flags written out, since an edited copy has no entry in compile_commands.json.
  [[nodiscard]] code::Options flags(code::Options build) const;

  // The findings' lines must be those of the kernel's file as `text` has it.
  [[nodiscard]] Setting setting(const std::string& symbol, const std::vector<Finding>& findings, const Target& target,
                                const std::string& text) const;
  [[nodiscard]] AppliedEdit record_of(const Change& change, const std::string& before,
                                      const std::vector<Finding>& findings) const;

 private:
  struct Users {
    std::vector<fs::path> files;
    bool declare_it = false;
    bool has_rival = false;  // Another file defines a kernel of the same name.
  };

  void add_headers(const code::Options& build);
  Users find_users(const std::vector<fs::path>& project, const std::set<std::string>& helpers);
  void add_users();

  fs::path path_;
  std::string kernel_;
  fs::path unit_;
  std::vector<fs::path> files_;
  bool is_declared_elsewhere_ = false;
  std::set<std::string> called_elsewhere_;
};

// For a change of one file.
AppliedEdit record_of(const Change& change, const fs::path& file, const std::string& before, const std::string& after,
                      const std::vector<Finding>& findings);

}  // namespace krnopt::fix
