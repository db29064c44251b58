"""How fast `dataset import` is: photos against decoding and scaling them, and text against an older checkout.

python perf/importing.py [--photos 1000] [--invoices 24000] [--before CHECKOUT]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PIL import Image, ImageChops, ImageDraw, ImageOps

PHOTO = (4032, 3024)  # A phone's 12 megapixels.
BATCHES = 4
MAX_SIDE = 2000


def make_photo(job):
    """Each has the noise of a camera, and its own number in the print."""
    folder, numbers = job
    grain = Image.effect_noise(PHOTO, 6).convert("RGB")
    table = Image.linear_gradient("L").resize(PHOTO).point(lambda shade: 60 + shade // 4).convert("RGB")
    draw = ImageDraw.Draw(table)
    draw.rectangle((300, 250, 3700, 2800), (225, 222, 210))
    for line in range(28):
        draw.text(
            (450, 420 + 84 * line), f"{line + 1} x Item {line * 7919}   {line * 3.17:.2f}  " * 3, "black", font_size=60
        )
    photo = ImageChops.add(table, grain, offset=-128)
    exif = Image.Exif()
    exif[0x0112] = 6  # Taken sideways.
    for number in numbers:
        copy = photo.copy()
        ImageDraw.Draw(copy).text((450, 290), f"Receipt {number}", "black", font_size=90)
        copy.save(folder / f"{number}.jpg", quality=90, exif=exif)


def decode_and_scale(path):
    """The least that any import must do, with the decoder's own fast scaling."""
    with Image.open(path) as image:
        image.draft(None, (MAX_SIDE, MAX_SIDE * image.height // image.width))
        upright = ImageOps.exif_transpose(image)
    upright.thumbnail((MAX_SIDE, MAX_SIDE))


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def text_invoices(count):
    rng = random.Random(0)
    yield ["text", "invoice_number", "issue_date", "vendor", "currency", "net_amount", "total"]
    for number in range(100_000, 100_000 + count):
        year, month, day = rng.randint(2019, 2026), rng.randint(1, 12), rng.randint(1, 28)
        vendor, prices = f"Lieferant {rng.randint(1, 500)} GmbH", [rng.randint(100, 99_999) / 100 for _ in range(15)]
        net = round(sum(prices), 2)
        lines = [
            f"{at + 1:3}  Artikel {rng.randint(1000, 9999)}   1 Stk   19 %   {price:10.2f}"
            for at, price in enumerate(prices)
        ]
        sums = f"Netto {net:.2f} EUR\nUSt. {net * 0.19:.2f} EUR\nBrutto {net * 1.19:.2f} EUR"
        head = f"{vendor}\nHauptstraße 20, 80333 München\nRechnung Nr. {number} vom {day:02}-{month:02}-{year}"
        text = "\n".join([head, *lines, sums]).replace(".", ",").replace("-", ".")
        yield [text, number, f"{year}-{month:02}-{day:02}", vendor, "EUR", f"{net:.2f}", f"{net * 1.19:.2f}"]


def timed_import(table, out, checkout=None):
    """Seconds, and the peak memory of all its processes together in MB."""
    environment = os.environ | ({"PYTHONPATH": str(checkout / "benchmark")} if checkout else {})
    command = [Path(sys.executable).with_name("clerkbench"), "dataset", "import", table, "--out", out]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"The import failed with code {process.returncode}.")
    return time.perf_counter() - start, peak / 1e6


def measure_photos(folder, count):
    with ProcessPoolExecutor() as pool:
        list(pool.map(make_photo, [(folder, range(at, count, BATCHES)) for at in range(BATCHES)]))
    write_table(folder / "photos.csv", [["file", "receipt_number"], *([f"{n}.jpg", n] for n in range(count))])
    start = time.perf_counter()
    with ProcessPoolExecutor() as pool:
        list(pool.map(decode_and_scale, [folder / f"{n}.jpg" for n in range(count)], chunksize=10))
    floor = time.perf_counter() - start
    seconds, memory = timed_import(folder / "photos.csv", folder / "photos")
    print(f"{count:,} photos: {seconds:.1f} s; {memory:.0f} MB")
    print(f"Decoding and scaling them: {floor:.1f} s. The import takes {seconds / floor:.2f} times that.")


def measure_text(folder, count, before):
    write_table(table := folder / "text.csv", text_invoices(count))
    seconds, memory = timed_import(table, folder / "text")
    print(f"{count:,} text invoices: {seconds:.1f} s; {memory:.0f} MB")
    if before:
        earlier, memory = timed_import(table, folder / "text-before", before)
        print(f"{before}: {earlier:.1f} s; {memory:.0f} MB. Now it takes {seconds / earlier:.2f} of that time.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--invoices", type=int, default=24_000)
    parser.add_argument("--before", type=Path, help="A checkout of an earlier version.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.photos:
            measure_photos(Path(scratch), arguments.photos)
        if arguments.invoices:
            measure_text(Path(scratch), arguments.invoices, arguments.before)
