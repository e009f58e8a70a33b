// A target feeds bytes to one of our parsers, and what it read to the analyses and reports behind it.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "evidence/evidence.hpp"

namespace krnopt::fuzz {

// It may refuse the bytes with an InputError. Any other exception is a fault.
using FuzzTarget = void (*)(std::string_view bytes);

const std::map<std::string, FuzzTarget>& targets();

struct Registration {
  Registration(const char* name, FuzzTarget target);
};

// False where the target refused the bytes.
bool feed(FuzzTarget target, std::string_view bytes);

const Target& hopper();
// For the readers that take a path. The file lives in memory, until the next call.
std::string as_file(std::string_view bytes);
// Judges and plans for each kernel, and writes the advice in every format.
void advise_on(Evidence evidence);
// Throws where text that is about to be printed could drive a terminal.
void require_harmless(std::string_view text);

}  // namespace krnopt::fuzz
