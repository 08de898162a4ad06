"""Every message that the code translates is in the Chinese catalogue, and the catalogue holds nothing else."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
LITERALS = r'(?:"(?:[^"\\\n]|\\.)*"\s*)+'


def joined(literals):
    return "".join(re.findall(r'"((?:[^"\\\n]|\\.)*)"', literals))


def main():
    folders = ("common", "cpu", "gpu", "harness", "workloads")
    code = "\n".join(path.read_text() for folder in folders for path in sorted((ROOT / folder).rglob("*.[ch]*")))
    code = code.replace("'\"'", "") + (ROOT / "harness/CMakeLists.txt").read_text()
    code += (ROOT / "cmake/cuda.cmake").read_text()
    asked = dict.fromkeys(joined(found) for found in re.findall(rf"\btr\(\s*({LITERALS})", code))
    written = "\n".join(joined(found) for found in re.findall(LITERALS, code))
    entries = re.findall(r'^msgid "(.+)"\nmsgstr "(.*)"$', (ROOT / "common/messages/zh.po").read_text(), re.MULTILINE)
    catalogue = dict(entries)

    faults = [f"missing: {message}" for message in asked if message not in catalogue]
    faults += ["a message stands twice"] * (len(entries) != len(catalogue))
    for message, translation in entries:
        # A stored message may be put together from several literals.
        if not all(part.strip() in written for part in re.split(r"\{[^}]*\}|[,;]", message)):
            faults.append(f"unused: {message}")
        if set(re.findall(r"\{([^}]*)\}", translation)) != {str(n) for n in range(message.count("{"))}:
            faults.append(f"needs each of {{0}}, {{1}}, ... and no other braces: {message}")
    print("\n".join(faults) or f"zh.po: {len(entries)} messages agree with the code")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
