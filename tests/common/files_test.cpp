#include <cmath>

#include "common/files/npy.hpp"
#include "common/random.hpp"
#include "tests/common/files_fixture.hpp"

namespace breakeven::testing {
namespace {

TEST_F(Files, TextAsPeopleSaveItGivesTheSameArray) {
  const std::string forms[] = {"1.5,2\n-3,4e2\n",
                               "1.5,2\r\n-3,400",
                               "1.5,2\r-3,400\r",
                               "\xef\xbb\xbfx,y\n1.5,2\n-3,400\n",
                               "My points in 2024\n\nx,y\n1.5, 2\n,\n\n-3 , +400\n\n",
                               "# made by hand\n  1.5   2\n\t-3\t400  \n",
                               "x\ty\n1.5\t2\n-3\t400\n",
                               "x;y\n1,5;2\n-3;400,0\n",
                               "1,5 2\n-3 400\n",
                               "sep=;\n1.5;2;\n-3;400;\n",
                               "\"x, in m\",\"y\"\n\"1.5\",\"2\"\n\"-3\",\"400\"\n",
                               "x,y,kind\n1.5,2,\"a \"\"b\"\"\"\n-3,400,c d\n",
                               ",x,y\n0,1.5,2\n1,-3,400\n",
                               ",0,1\n0,1.5,2\n1,-3,400\n",
                               "0,1\n1.5,2.0\n-3.0,400.0\n",
                               ",x,y\n7,1.5,2\n3,-3,400\n",
                               "colour,x,y\n#ff0000,1.5,2\n# not data\nblue,-3,400\n",
                               "1.5,2\n#9,9\n-3,400\n",
                               "x,y,note\n1.5,2,\n-3,400,hello\n",
                               "\"x\",\"y\"\n\"1\",1.5,2\n\"2\",-3,400\n",
                               "\xba\xe1,\xd7\xdd\n1.5,2\n\u22123,400\n",
                               "\xff\xfe"
                               "1\0.\0"
                               "5\0\t\0"
                               "2\0\n\0-\0"
                               "3\0\t\0"
                               "4\0"
                               "0\0"
                               "0\0"s};
  for (const std::string& form : forms) {
    const Array array = read(form);
    EXPECT_THAT(array.shape, ElementsAre(2, 2)) << form;
    EXPECT_THAT(values(array), ElementsAre(1.5, 2, -3, 400)) << form;
  }
}

TEST_F(Files, WhatIsLeftOutIsSaid) {
  EXPECT_THAT(read("x,kind\n1,a\n2,b\n").notes,
              ElementsAre("line 1 is a heading", "left out column 1 ('kind'), which holds no numbers"));
}

TEST_F(Files, ColumnsAreChosenByNumberOrName) {
  EXPECT_THAT(values(read("a,b,c\n1,2,3\n4,oops,6\n", "c,0")), ElementsAre(3, 1, 6, 4));
  EXPECT_THAT(values(read("x,y\nm,s\n1,2\n", "y")), ElementsAre(2));
  EXPECT_THAT(values(read("# x y\n1 2\n", "y")), ElementsAre(2));
  EXPECT_THAT(values(read(npy("'|u1'", "(2, 3)", "\1\2\3\4\5\6"), "1-2")), ElementsAre(2, 3, 5, 6));
  EXPECT_THAT([&] { std::ignore = read("width,b\n1,2\n", "widht"); },
              ThrowsMessage<UsageError>(HasSubstr("did you mean 'width'")));
  EXPECT_THAT([&] { std::ignore = read("1,2\n", "0-2"); }, ThrowsMessage<UsageError>(HasSubstr("0 to 1")));
}

TEST_F(Files, FaultyTextIsRefusedWithItsLine) {
  expect_refusal("1,2\n3\n5,6\n", "line 2 has 1 value");
  expect_refusal("1,2\n3,4,5\n5,6\n", "line 2 has 3 values");
  expect_refusal("x,y,z\n1,2,3\n4,,6\n", "line 3, column 1 ('y'): the cell is empty");
  expect_refusal("1,oops\n3,4\n5,6\n", "line 1, column 1: 'oops' is not a number");
  expect_refusal("#N/A,2\n3,4\n5,6\n", "line 1, column 0: '#N/A' is not a number");
  expect_refusal("1,234\t5\n2,345\t6\n", "may mark decimals or thousands");
  expect_refusal("1,\"2\n3,4\n", "a quote is never closed");
  expect_refusal("x,y,z\n1,missing,missing\n3,4,5\n6,7,8\n", "line 2, column 1 ('y'): 'missing'");
  expect_refusal("x\n1\n\"\"\n2\n", "line 3, column 0 ('x'): the cell is empty");
  expect_refusal("wert\n1,5\n3,25\n", "names one column");
  expect_refusal("1,NA\n2,NA\n", "'NA' is not a number");
  expect_refusal("1,$5\n2,$6\n", "'$5' is not a number");
  expect_refusal("x,y\n", "no numbers");
  expect_refusal("", "empty");
  expect_refusal(
      "\x7f"
      "ELF\2\1\1\0\0\0"s,
      "neither text nor");
}

TEST_F(Files, NpyInAnyOrderAndType) {
  EXPECT_THAT(values(read(npy("'>i2'", "(2, 3)", "\0\0\0\3\0\1\0\4\0\2\xff\xfb"s, true))),
              ElementsAre(0, 1, 2, 3, 4, -5));
  EXPECT_THAT(values(read(npy("'|u1'", "(2, 2, 2)", "\0\4\2\6\1\5\3\7"s, true, 2))),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(values<float>(read(npy("'<f2'", "(3,)", "\0\x3c\0\xc1\1\0"s, false, 3))),
              ElementsAre(1, -2.5, 0x1p-24));
  EXPECT_THAT(values<float>(read(npy("'>f4'", "()", "\x3f\xc0\0\0"s))), ElementsAre(1.5));
}

TEST_F(Files, FaultyNpyIsRefusedByItsCause) {
  expect_refusal(npy("'<c32'", "(1,)", std::string(32, '\0')), "'<c32'");
  expect_refusal(npy("'<c8'", "(2,)", std::string(8, '\0')), "needs 16 bytes");
  expect_refusal(npy("[('a', '<f8')]", "(1,)", std::string(8, '\0')), "records");
  expect_refusal(npy("'|O'", "(1,)", std::string(8, '\0')), "'|O'");
  expect_refusal(npy("'<f8'", "(4611686018427387904, 4)", std::string(8, '\0')), "cut short");
  expect_refusal(npy("'<f8'", "(0, 3)", ""), "empty");
  const std::string whole = npy("'<f4'", "(2,)", std::string(8, '\0'));
  for (std::size_t length = 6; length < whole.size(); ++length)
    expect_refusal(whole.substr(0, length), "cut short");
}

TEST_F(Files, WhatIsWrittenReadsBackBitForBit) {
  Random random(3);
  std::vector<double> numbers = {0, INFINITY, 5e-324};
  while (numbers.size() < 600)
    numbers.push_back(std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(2000)) - 1000));
  const ArrayView view{Type::f64, {200, 3}, std::as_bytes(std::span(numbers))};
  std::string csv;
  std::string binary;
  write_csv({&view, 1}, [&](std::string_view piece) { csv += piece; });
  write_npy(view, [&](std::string_view piece) { binary += piece; });
  EXPECT_EQ((binary.size() - view.bytes.size()) % 64, 0);
  for (const std::string& contents : {csv, binary}) {
    EXPECT_EQ(read(contents).shape, view.shape);
    EXPECT_EQ(values(read(contents)), numbers);
  }
}

TEST_F(Files, ComplexNumbersKeepTheirPartsTogetherInFortranOrderAndUnderColumns) {
  const std::vector<float> stored = {1, -1, 3, -3, 2, -2, 4, -4};
  const std::string file = npy("'<c8'", "(2, 2)", {reinterpret_cast<const char*>(stored.data()), 32}, true);
  EXPECT_THAT(read(file).shape, ElementsAre(2, 2, 2));
  EXPECT_THAT(values<float>(read(file)), ElementsAre(1, -1, 2, -2, 3, -3, 4, -4));
  EXPECT_THAT(values<float>(read(file, "1")), ElementsAre(2, -2, 4, -4));
}

}  // namespace
}  // namespace breakeven::testing
