// Changing bytes at random seldom turns a size into an extreme one, or moves a whole instruction. This does both.
#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>

// Weak, because the replay test links this file with no libFuzzer.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

constexpr std::array kDecimalEdges{"0",
                                   "1",
                                   "-1",
                                   "3",
                                   "31",
                                   "33",
                                   "64",
                                   "255",
                                   "1025",
                                   "65536",
                                   "2147483647",
                                   "-2147483648",
                                   "4294967295",
                                   "9223372036854775807",
                                   "18446744073709551615",
                                   "1e300",
                                   "1e-300",
                                   "-1e300",
                                   "0.0"};
constexpr std::array kHexEdges{"0",  "1",        "1f",       "20",       "40",
                               "ff", "7fffffff", "80000000", "ffffffff", "7fffffffffffffff"};

void replace_number(std::string& text, std::minstd_rand& random) {
  const std::size_t digit = text.find_first_of("0123456789", random() % text.size());
  if (digit == std::string::npos) return;
  std::size_t begin = text.find_last_not_of("0123456789.", digit) + 1;
  if (text.compare(begin, 2, "0x") == 0) begin += 2;
  const bool hex = begin > 1 && text.compare(begin - 2, 2, "0x") == 0;
  const std::size_t end = text.find_first_not_of(hex ? "0123456789abcdef" : "0123456789.", begin);
  text.replace(begin, end - begin,
               hex ? kHexEdges.at(random() % kHexEdges.size()) : kDecimalEdges.at(random() % kDecimalEdges.size()));
}

// Drops, copies or moves a piece between two separators: a line, a field or a word.
void move_piece(std::string& text, std::minstd_rand& random) {
  const char separator = "\n\n, "[random() % 4];
  const auto boundary = [&] { return text.rfind(separator, random() % (text.size() + 1)) + 1; };
  const std::size_t begin = boundary();
  const std::string piece = text.substr(begin, text.find(separator, begin) - begin + 1);
  const auto action = random() % 3;
  if (action != 1) text.erase(begin, piece.size());
  if (action != 0) text.insert(boundary(), piece);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random{seed};
  const bool binary = std::count(data, data + size, 0) > 16;
  if (size == 0 || binary || random() % 3 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string text{data, data + size};
  for (auto changes = 1 + random() % 4; changes > 0 && !text.empty(); --changes) {
    (random() % 2 == 0 ? replace_number : move_piece)(text, random);
  }
  return std::copy_n(text.begin(), std::min(text.size(), max_size), data) - data;
}
