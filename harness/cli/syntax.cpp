#include "harness/cli/syntax.hpp"

namespace breakeven {
namespace {

// An empty value would read as "not given", and hide a script's unset variable.
const CLI::Validator& not_empty() {
  static const CLI::Validator validator(
      [](const std::string& value) { return value.empty() ? "needs a value" : ""; }, "");
  return validator;
}

void add(CLI::App* command, const char* name, std::string& target, const char* type, const char* help) {
  command->add_option(name, target, help)->type_name(type)->check(not_empty());
}

// Each use takes one value, so that a workload's name may follow.
void add(CLI::App* command, const char* name, std::vector<std::string>& target, const char* type,
         const char* help) {
  command->add_option(name, target, help)->type_name(type)->allow_extra_args(false)->check(not_empty());
}

void add_text_options(CLI::App* command, Options& options) {
  add(command, "--decimal", options.decimal, "point|comma",
      "The text's decimal mark; the other may part thousands. Default: detect it");
  add(command, "--encoding", options.encoding, "NAME",
      "The text's encoding: GBK, UTF-16LE. Default: detect it");
}

void add_problem(CLI::App* command, Options& options) {
  add(command, "--dtype", options.dtype, "TYPE",
      "f32 or f64. Default: f32, a binary file's own type, f64 for text");
  add(command, "--set", options.settings, "NAME=VALUE[,...]",
      "A parameter; several values, or a range such as 1..512, sweep it");
  add(command, "--input", options.inputs, "FILE",
      "Your data, a row per vector: .npy, CSV, .mtx, .fvecs, an image; - is standard input. Once per array");
  add(command, "--columns", options.columns, "LIST", "The columns to take, by name or by number from 0: 0-3");
  add_text_options(command, options);
  add(command, "--gaps", options.gaps, "drop|nan",
      "For rows of text with a cell that is empty or no number. Default: refuse them");
  add(command, "--skip-lines", options.skip_lines, "N",
      "Lines to pass over first, such as a header of numbers");
  add(command, "--seed", options.seed, "N", "For generated data. Default: 1");
}

void add_hardware(CLI::App* command, Options& options) {
  add(command, "--isa", options.isa, "NAME", "sse2, avx2 or avx512. Default: the CPU's best");
  add(command, "--device", options.device, "N", "The GPU's number. Default: 0");
  add(command, "--device-memory", options.device_memory, "BYTES", "Use no more of the GPU's memory: 256M");
  add(command, "--time-limit", options.time_limit, "TIME",
      command->get_name() == "compute" ? "Stop after so long. Default: no limit"
                                       : "Stop a series that is silent for so long. Default: 120s");
}

void add_execution(CLI::App* command, Options& options) {
  add(command, "--threads", options.threads, "LIST", "CPU threads; several values sweep");
  add(command, "--streams", options.streams, "LIST", "CUDA streams; several values sweep");
  add(command, "--chunk", options.chunk, "LIST", "Items per chunk; several values sweep");
  add_hardware(command, options);
  add(command, "--plugin", options.plugins, "PATH",
      "Further workloads: a *.workload.so, or a folder of them");
}

void add_comparison(CLI::App* command, Options& options) {
  command->add_option("workloads", options.workloads, "As `list` names them")->type_name("NAME");
  command->add_flag("--all", options.all, "Every workload");
  add(command, "--sizes", options.sizes, "LIST",
      "512,1M or a doubling range, 1K..64M; 1e6 and 2^20 work too");
  add(command, "--series", options.series, "LIST",
      "Only these: cpu/simd,gpu/pinned. cpu and gpu stand for all of theirs");
  add_problem(command, options);
  add_execution(command, options);
}

void add_language(CLI::App* command, Options& options) {
  add(command, "--lang", options.lang, "en|zh", "The language of the verdicts and the report. Default: en");
}

CLI::App* add_analyze(CLI::App& app, Options& options) {
  CLI::App* analyze = app.add_subcommand("analyze", "Verdicts from timings that your own program printed");
  analyze
      ->add_option("files", options.files,
                   "Tables of sizes and times: CSV, Markdown, or Google Benchmark's JSON")
      ->type_name("FILE");
  add(analyze, "--size", options.size_column, "COLUMN", "The column of sizes");
  add(analyze, "--cpu", options.cpu_series, "COLUMNS",
      "The CPU's series. Commas part series, and + adds columns");
  add(analyze, "--gpu", options.gpu_series, "COLUMNS", "The GPU's series, likewise: h2d+kernel+d2h");
  add(analyze, "--series-column", options.series_column, "COLUMN",
      "The column that names each row's series; --cpu and --gpu then take its values");
  add(analyze, "--time", options.time_column, "COLUMN", "The column of that series' time; + adds columns");
  add(analyze, "--by", options.by, "COLUMNS", "A verdict for each of their values");
  add(analyze, "--where", options.where, "COLUMN=VALUE", "Only these rows; with != all others");
  add(analyze, "--ignore", options.ignore, "COLUMNS", "Columns that do not matter");
  add(analyze, "--calls", options.calls_column, "COLUMN", "Each time is the total of so many calls");
  analyze->add_flag("--log2-sizes", options.log2_sizes, "A size of 20 means 2^20");
  add(analyze, "--unit", options.unit, "s|ms|us|ns", "Of the times, if the header does not say");
  add_text_options(analyze, options);
  add(analyze, "--cpu-name", options.cpu_name, "TEXT", "The CPU that ran it, for the report");
  add(analyze, "--gpu-name", options.gpu_name, "TEXT", "The GPU, likewise");
  add(analyze, "--machine", options.machine, "FILE",
      "Or a results.json of that machine, as from probe --out");
  analyze->footer(
      "Options are needed only where it asks for them. Example:\n  breakeven analyze timings.csv --out mine");
  return analyze;
}

// Those that need no GPU and measure nothing.
void add_offline_commands(CLI::App& app, Options& options) {
  CLI::App* analyze = add_analyze(app, options);
  CLI::App* predict =
      app.add_subcommand("predict", "A verdict from the cost model, for work that has no kernel yet");
  add(predict, "--flops", options.flops, "N", "Operations per item");
  add(predict, "--bytes-in", options.bytes_in, "N", "Bytes read per item");
  add(predict, "--bytes-out", options.bytes_out, "N", "Bytes written per item");
  add(predict, "--reuse", options.reuse, "N", "Calls on the data for each time that it is moved. Default: 1");
  add(predict, "--dtype", options.dtype, "TYPE", "f32 or f64. Default: f32");
  add(predict, "--sizes", options.sizes, "LIST", "Items. Default: doubling, up to 16 GiB of data");
  add(predict, "--machine", options.machine, "FILE",
      "A results.json with a probe. Default: the recorded H100 machine");
  add(predict, "--threads", options.threads, "N", "What if the CPU had this many");
  add(predict, "--cpu-flops", options.cpu_flops, "RATE", "What if its peak were this: 200GFLOP/s");
  add(predict, "--cpu-memory", options.cpu_memory, "RATE", "What if it read memory at this rate: 40GB/s");
  add(predict, "--gpu-flops", options.gpu_flops, "RATE", "What if the GPU's peak were this: 8TFLOP/s");
  add(predict, "--gpu-memory", options.gpu_memory, "RATE", "What if it copied memory at this rate: 300GB/s");
  add(predict, "--bus", options.bus, "RATE", "What if the bus moved this much each way: 12GB/s");
  add(predict, "--launch", options.launch, "TIME", "What if a launch and wait took this long: 20us");
  predict->footer(
      "Example:\n  breakeven predict --flops 6 --bytes-in 16 --bytes-out 4 --bus 12GB/s --threads 4");

  for (CLI::App* command : {analyze, predict}) {
    command->add_flag("--json", options.json, "As JSON");
    add(command, "--out", options.out, "DIR", "Also write results.json and report.html there");
    add_language(command, options);
  }

  CLI::App* diff = app.add_subcommand("diff", "What became faster or slower between two runs");
  diff->add_option("files", options.files, "The old results.json and the new")->type_name("FILE");
  add(diff, "--fail-on-regression", options.fail_on_regression, "PERCENT",
      "End with status 1 if a row is surely slower, and by this much: 5%");
  diff->add_flag("--json", options.json, "As JSON");
  diff->footer("Example:\n  breakeven diff old new --fail-on-regression 5%");

  CLI::App* merge = app.add_subcommand("merge", "Join shards, or one machine's CPU with another's GPU");
  merge->add_option("files", options.files, "A results.json for each shard; or the CPU's, and then the GPU's")
      ->type_name("FILE");
  add(merge, "--out", options.out, "DIR", "For results.json and report.html. Default: runs/DATE-TIME");
  add_language(merge, options);
  merge->footer("Example:\n  breakeven merge shards/*/results.json --out whole");

  CLI::App* report =
      app.add_subcommand("report", "A report in HTML, Markdown and LaTeX, with figures and CSV");
  report->add_option("files", options.files, "A results.json; several compare their machines")
      ->type_name("FILE");
  add(report, "--out", options.out, "DIR", "Default: the folder of the first file");
  add(report, "--workloads", options.workloads, "LIST", "Only these, by name");
  add(report, "--title", options.title, "TEXT", "Default: CPU against GPU");
  add(report, "--formats", options.formats, "LIST", "Only these of html, md, tex, csv, svg, pdf and png");
  add_language(report, options);
  report->footer("Example:\n  breakeven report runs/mine/results.json --out thesis --lang zh");
}

void add_helping_commands(CLI::App& app, Options& options) {
  CLI::App* fresh = app.add_subcommand("new", "A working project with one workload and its test");
  fresh->add_option("name", options.workloads, "Lower-case letters, digits and _")->type_name("NAME");
  add(fresh, "--out", options.out, "DIR",
      "Default: workloads/NAME in breakeven's own sources, and elsewhere NAME");
  add(fresh, "--like", options.like, "EXAMPLE",
      "skeleton (three files, the default), hypotenuse (the short form), vector_add (a CUDA kernel alone) or "
      "seven_point (a stencil)");
  fresh->footer("Example:\n  breakeven new my_kernel --out my_kernel --like hypotenuse");

  CLI::App* doctor = app.add_subcommand("doctor", "What is wrong with this machine or build, and the remedy");
  add(doctor, "--device", options.device, "N", "The GPU's number. Default: 0");
  doctor->footer("Example:\n  breakeven doctor");

  app.add_subcommand("manual", "Print the manual page")->footer("Example:\n  breakeven manual | man -l -");
  app.add_subcommand("completion", "Print the completion script for bash")
      ->footer("Example:\n  source <(breakeven completion)");
}

}  // namespace

void add_commands(CLI::App& app, Options& options) {
  CLI::App* run =
      app.add_subcommand("run", "Measure, verify, and say who wins. With no name: one workload per family");
  add_comparison(run, options);
  add(run, "--up-to", options.up_to, "BYTES",
      "Double the size until the working set is this large: 2G, or 2G,gemm=192M. Default: 256M");
  add(run, "--from", options.from, "BYTES",
      "Leave out the sizes with a smaller working set, but for the last");
  add(run, "--repeat", options.repeat, "N", "Exactly N samples of each series");
  add(run, "--budget", options.budget, "TIME", "A limit for the whole run: 60s");
  add(run, "--against", options.against, "FILE|none",
      "Take the GPU's figures from this results.json, or from no recording");
  add(run, "--out", options.out, "DIR", "For results.json and report.html. Default: runs/DATE-TIME");
  add(run, "--cache", options.cache, "warm|cold",
      "cold evicts the data on both sides before each call. Default: warm");
  add(run, "--shard", options.shard, "I/N",
      "Only the I-th of N shares of the workloads, from 1; merge joins them");
  run->add_flag("--resume", options.resume,
                "Finish the run that the same command left in --out, or extend it by a larger --up-to");
  run->add_flag("--no-probe", options.no_probe, "Do not measure the machine's limits");
  run->add_flag("--refine", options.refine, "Add sizes around each crossing, even with --sizes or --input");
  run->add_flag("--no-refine", options.no_refine, "Do not add any");
  run->add_flag("--one-shot", options.one_shot, "Also time one call in a new process, even with --series");
  run->add_flag("--no-one-shot", options.no_one_shot, "Do not time that");
  add_language(run, options);
  run->footer(
      "Examples:\n  breakeven run distance --set dim=2,128 --sizes 1K..4M\n  breakeven run pairwise --input "
      "points.csv");

  CLI::App* list = app.add_subcommand("list", "The workloads, with their parameters and variants");
  list->add_flag("--json", options.json, "As JSON");
  add(list, "--plugin", options.plugins, "PATH", "Further workloads: a *.workload.so, or a folder of them");

  list->footer("Example:\n  breakeven list --json --plugin build");

  CLI::App* verify =
      app.add_subcommand("verify", "Check every series that can run here against the reference");
  add_comparison(verify, options);
  verify->footer("Example:\n  breakeven verify my_kernel --plugin build --series gpu/resident");

  CLI::App* compute = app.add_subcommand("compute", "A workload's answer on your data");
  compute->add_option("workload", options.workloads, "As `list` names it")->type_name("NAME");
  add_problem(compute, options);
  add(compute, "--sizes", options.sizes, "N", "Without --input: the size of generated data");
  add(compute, "--on", options.on, "SERIES", "A series, or cpu, gpu or auto. Default: auto");
  add(compute, "--machine", options.machine, "FILE",
      "This machine's results.json, by which auto chooses. Default: $BREAKEVEN_RESULTS, or else the CPU");
  add(compute, "--output", options.output, "FILE", ".npy, .csv or .png. Default: CSV on standard output");
  add_execution(compute, options);
  compute->footer(
      "Example:\n  breakeven compute pairwise --input points.csv --set metric=cosine --on gpu --output "
      "d.npy");

  CLI::App* probe = app.add_subcommand("probe", "The machine's limits and fixed costs, with advice");
  add(probe, "--bytes", options.bytes, "BYTES",
      "Also say what allocating and copying this much should cost: 48M");
  add(probe, "--up-to", options.up_to, "BYTES", "The largest block. Default: 1G");
  add(probe, "--out", options.out, "DIR", "Also write results.json and report.html there");
  add_hardware(probe, options);
  add_language(probe, options);
  probe->footer("Example:\n  breakeven probe --bytes 48M");
  add_offline_commands(app, options);
  add_helping_commands(app, options);
  app.footer(
      "Examples:\n  breakeven run                  one workload per family\n"
      "  breakeven run gemm --lang zh   one comparison, in Chinese\n"
      "  breakeven run --help           a command's options");
}

}  // namespace breakeven
