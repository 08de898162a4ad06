#include "common/files/encoding.hpp"

#include <iconv.h>
#include <breakeven/errors.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>

namespace breakeven {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4) return nullptr;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return "UTF-16BE";
  return nullptr;
}

class Decoder {
 public:
  explicit Decoder(const char* encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) != -1) converter_.reset(opened);
  }

  // False, with `text` as it was, if the bytes are not in this encoding or the system does not know it.
  bool append(std::string_view bytes, std::string& text) const {
    const std::size_t before = text.size();
    char* in = const_cast<char*>(bytes.data());
    for (std::size_t in_left = bytes.size(); in_left > 0;) {
      char piece[4096];
      char* out = piece;
      std::size_t out_left = sizeof piece;
      if (!converter_ ||
          (iconv(converter_.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) &&
           errno != E2BIG)) {
        text.resize(before);
        return false;
      }
      text.append(piece, out);
    }
    return true;
  }

 private:
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
};

bool is_ascii(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return c < 0x80; });
}

// Line by line, since a header may have been typed above another program's output.
std::string from_8_bits(std::string_view bytes) {
  const Decoder guesses[] = {Decoder("UTF-8"), Decoder("GBK"), Decoder("WINDOWS-1252")};
  std::string text;
  while (!bytes.empty()) {
    const std::string_view line =
        bytes.substr(0, std::min(bytes.size() - 1, bytes.find_first_of("\r\n")) + 1);
    bytes.remove_prefix(line.size());
    if (is_ascii(line) ||
        std::ranges::none_of(guesses, [&](const Decoder& guess) { return guess.append(line, text); }))
      text += line;
  }
  return text;
}

}  // namespace

bool is_utf16(std::string_view start) {
  return utf16_encoding(start) != nullptr;
}

std::string as_utf8(std::string bytes) {
  if (is_ascii(bytes) && !is_utf16(bytes)) return bytes;
  std::string text;
  if (const char* encoding = utf16_encoding(bytes); encoding == nullptr) {
    text = from_8_bits(
        std::string_view(bytes).substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  } else if (!Decoder(encoding).append(bytes, text)) {
    throw UsageError("the file begins like UTF-16 text, but cannot be read as that; save it as UTF-8");
  }
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(byte_order_mark)) start += byte_order_mark.size();
  text.erase(0, start);
  return text;
}

}  // namespace breakeven
