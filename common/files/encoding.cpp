#include "common/files/encoding.hpp"

#include <iconv.h>
#include <breakeven/errors.hpp>

#include <cstdint>
#include <memory>

namespace breakeven {
namespace {

// By the byte-order mark, or by the zero bytes of two leading ASCII characters.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4) return nullptr;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return "UTF-16BE";
  return nullptr;
}

std::string from_utf16(std::string& bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw UsageError("this system cannot read UTF-16; save the file as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(bytes.size() / 2 * 3 + 1, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  if (iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1)) {
    throw UsageError("the file begins like UTF-16 text, but is not");
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string as_utf8(std::string bytes) {
  if (const char* encoding = utf16_encoding(bytes)) bytes = from_utf16(bytes, encoding);
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace breakeven
