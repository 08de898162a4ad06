#include <turbojpeg.h>
#include <breakeven/errors.hpp>

#include <memory>

#include "common/files/images.hpp"

namespace breakeven {

bool is_jpeg(std::string_view start) {
  return start.starts_with("\xff\xd8\xff");
}

Array read_jpeg(std::string_view bytes, const ReadOptions& options) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto refuse = [](const std::string& why) { return UsageError("the JPEG cannot be read: " + why); };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colours = 0;
  if (tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &colours) != 0)
    throw refuse(tjGetErrorStr2(decoder.get()));
  const Index pixels = Index{width} * height;
  if (pixels < 1) throw refuse("it holds no image");
  if (colours == TJCS_CMYK || colours == TJCS_YCCK)
    throw refuse("its colours are CMYK; save it as RGB or grey");
  // A block of 64 pixels takes at least a bit.
  if (pixels > 512 * std::ssize(bytes)) throw refuse("its header claims more pixels than the file can hold");
  require_room(4 * pixels, options);

  Array array{.type = Type::u8,
              .shape = {height, width},
              .bytes = Bytes(pixels),
              .stored_as = "JPEG",
              .is_image = true};
  // A file that is cut short raises only a warning, and would be filled with grey.
  if (tjDecompress2(decoder.get(), data, bytes.size(), reinterpret_cast<unsigned char*>(array.bytes.data()),
                    width, 0, height, TJPF_GRAY,
                    TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0)
    throw refuse(tjGetErrorStr2(decoder.get()));
  if (colours != TJCS_GRAY) array.notes.emplace_back("colour became grey");
  return array;
}

}  // namespace breakeven
