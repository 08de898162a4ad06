#include <breakeven/short_form.hpp>

namespace {
using namespace breakeven;

template <class T>
struct Axpy {
  static constexpr std::array inputs{"x", "y"};
  static constexpr const char* output = "y";
  T a;

  explicit Axpy(const Chunk& chunk) : a(chunk.value<T>("a")) {}
  template <class V>
  BREAKEVEN_HOST_DEVICE V operator()(V x, V y) const {
    return multiply_add(V(a), x, y);
  }
  [[nodiscard]] T magnitude(T x, T y) const { return abs(a * x) + abs(y); }
};

}  // namespace

// The roundings are those of a to the working type, of the product, and of the sum.
BREAKEVEN_ELEMENTWISE(
    Axpy, .name = "axpy", .formula = "y[i] = a * x[i] + y[i]", .flops = 2, .roundings = 3,
    .parameters = {{.name = "a",
                    .help = "the factor",
                    .kind = Parameter::Kind::real,
                    .initial = 2.5,
                    .low = -1e30,
                    .high = 1e30,
                    .tested = {-0.1}}},
    .stands_for_family = true, .adjust = [](const Request& request, Problem& problem) {
      const auto a = request.value<double>("a");
      problem.error.exact_on_integers = abs(a) < 1024 && 16 * a == round(16 * a);
    })
