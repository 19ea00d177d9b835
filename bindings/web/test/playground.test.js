// The playground, as a person uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import { build } from "vite";

import { launch, serve, watch } from "./browser.js";
import { folder, PACKAGE } from "./command.js";

const ROAD = `name = "mine"
[[track]] # Four points.
points = [[0, 0, 0], [0, 0, -100], [60, 0, -200], [60, 0, -300]]
[[vehicle]]
driver = "brake"
`;

await build({ root: join(PACKAGE, "site"), logLevel: "error", build: { outDir: join(folder, "site") } });
const server = await serve(folder, "site");
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

const linkTo = (text) => `${server.url}#scene=${deflateSync(text).toString("base64url")}`;

/** Opens the playground in a new profile, lets `use` at it, and checks that it logged no error. */
async function play(url, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 560 }, ...options });
  const page = await context.newPage();
  const problems = watch(page, server.url);
  try {
    await page.goto(url);
    await page.locator("canvas").waitFor();
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(problems, []);
  }
}

const press = (page, name) => page.getByRole("button", { name }).first().click();
const speedOver = (page, least) =>
  page.waitForFunction((least) => document.querySelector("[data-dial=speed]").textContent > least, least);
const sceneIs = (page, name) =>
  page.waitForFunction((name) => document.querySelector(".scene-name")?.textContent === name, name);

async function chooseScene(page, name) {
  await page.locator(".scene-name").click();
  await page.locator(".popup").getByText(name, { exact: true }).first().click();
  await sceneIs(page, name);
}

async function download(page, title) {
  await press(page, "Export");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, new RegExp(`^${title} \\.`))]);
  return readFileSync(await file.path());
}

const sceneText = async (page) => String(await download(page, "Scene"));

async function drop(page, name, contents) {
  const toTransfer = ([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  };
  const dataTransfer = await page.evaluateHandle(toTransfer, [name, [...Buffer.from(contents)]]);
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

/** Presses the mouse on a `handle`, and moves it so many pixels. */
async function grab(page, handle, right, down) {
  await handle.hover();
  const { x, y, width, height } = await handle.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
}

async function drag(page, handle, right, down) {
  await grab(page, handle, right, down);
  await page.mouse.up();
}

const pointsOf = (text) => JSON.parse(/points = (.*)/.exec(text)[1]);

test("keys move the car, and make its sound", () =>
  play(linkTo(ROAD), async (page) => {
    await page.evaluate(() => {
      const { setTargetAtTime } = AudioParam.prototype;
      globalThis.pitches = [];
      AudioParam.prototype.setTargetAtTime = function (value, ...rest) {
        if (this.defaultValue === 440) globalThis.pitches.push(value);
        return setTargetAtTime.call(this, value, ...rest);
      };
    });
    await page.waitForTimeout(500);
    assert.equal(await page.textContent("[data-dial=speed]"), "0");
    await page.keyboard.down("w");
    await speedOver(page, 40);
    assert.ok(await page.evaluate(() => Math.max(...globalThis.pitches) > 1.2 * globalThis.pitches[0]));
  }));

test("a touch and a gamepad each move the car on a phone, and the page fits", () =>
  play(
    linkTo(ROAD),
    async (page) => {
      const { x, y } = await page.locator(".trackbound-touch[aria-label=Drive]").boundingBox();
      const touch = await page.context().newCDPSession(page);
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 30, y: y + 30 }] });
      await speedOver(page, 20);
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await page.evaluate(() => {
        const buttons = Array.from({ length: 16 }, (_, index) => ({
          pressed: index === 7,
          value: Number(index === 7),
        }));
        navigator.getGamepads = () => [{ buttons, axes: [0, 0, 0, 0] }];
      });
      await speedOver(page, 80);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    },
    { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true },
  ));

test("a drag changes that point alone, undo takes it back, and a reload keeps it", () =>
  play(linkTo(ROAD), async (page) => {
    await press(page, "Edit");
    await drag(page, page.locator("[data-point='2']"), 20, 30);
    const dragged = await sceneText(page);
    const [before, now] = [pointsOf(ROAD), pointsOf(dragged)];
    assert.notDeepEqual(now[2], before[2]);
    assert.equal(now[2][1], 0);
    assert.equal(dragged, ROAD.replace("[60, 0, -200]", `[${now[2].join(", ")}]`));
    assert.ok((await page.textContent(".cm-content")).includes(now[2].join(", ")));
    await page.keyboard.press("Control+z");
    assert.equal(await sceneText(page), ROAD);
    await press(page, "Redo");
    await page.reload();
    await page.locator("[data-point='1']").waitFor();
    assert.equal(await sceneText(page), dragged);
  }));

test("a zone is laid by a drag, and a fault follows the text", () =>
  play(linkTo(ROAD.replace('"brake"', '"auto"')), async (page) => {
    await press(page, "Edit");
    await page.getByText("No faults").waitFor();
    const ends = [
      await page.locator("[data-point='1']").boundingBox(),
      await page.locator("[data-point='2']").boundingBox(),
    ];
    await press(page, "Gap");
    await page.mouse.move(ends[0].x + 7, ends[0].y + 7);
    await page.mouse.down();
    await page.mouse.move(ends[1].x + 7, ends[1].y + 7, { steps: 3 });
    await page.mouse.up();
    const [, from, to] = /gap = true, from = (\d+), to = (\d+)/.exec(await sceneText(page));
    assert.ok(Math.abs(from - 100) < 6 && Math.abs(to - 218) < 8, `${from} to ${to}`);
    await page.locator(".faults li").first().waitFor();
  }));

test("a typed mistake is shown in place, and is not lost to a drag or a reload", () =>
  play(linkTo(ROAD), async (page) => {
    await press(page, "Edit");
    await page.locator(".cm-line", { hasText: "Four points" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText("\nwidth = -");
    await page.getByText(/^Line 3: /).waitFor();
    await drag(page, page.locator("[data-point='1']"), 20, 20);
    await page.reload();
    await press(page, "Edit");
    assert.match(await page.textContent(".cm-lintRange-error"), /width/);
    await page.locator(".cm-line", { hasText: "width" }).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("25");
    assert.equal(await page.getByLabel("width").inputValue(), "25");
    assert.equal(await sceneText(page), ROAD.replace("points.", "points.\nwidth = 25"));
  }));

test("on the slope, the graphs follow a drag before it ends, and friction parts the train from its twin", () =>
  play(linkTo(ROAD), async (page) => {
    await chooseScene(page, "slope");
    const speeds = () =>
      page
        .locator("[aria-label=Speed] polyline")
        .evaluateAll((lines) => lines.map((line) => line.getAttribute("points")));
    const [before] = await speeds();
    await grab(page, page.locator("[data-point='0']"), 0, -30);
    await page.waitForFunction(
      (before) => document.querySelector("[aria-label=Speed] polyline").getAttribute("points") !== before,
      before,
    );
    await page.mouse.up();
    assert.equal(await page.locator(".rider").count(), 2);
    assert.equal(new Set(await speeds()).size, 2);
    for (const loss of ["friction", "drag"]) {
      await page.getByLabel(loss, { exact: true }).fill("0");
      await page.keyboard.press("Enter");
    }
    assert.equal(new Set(await speeds()).size, 1);
  }));

test("a force graph is dragged, and a piece is added", () => {
  const ride = `[[track]]
kind = "coaster"
design = { speed = 25 }
pieces = [{ straight = 30 }, { forces = "time", vertical = [{ to = 2, over = 1 }] }]
`;
  return play(linkTo(ride), async (page) => {
    await press(page, "Edit");
    await press(page, "forces");
    await drag(page, page.locator("[aria-label=vertical] .point"), 0, 25);
    await page.getByLabel("Add a piece after this").selectOption("straight");
    assert.match(await sceneText(page), /to = 1\.\d+, over = 1 }\] }, { straight = 40 }/);
  });
});

test("a coaster is designed from its starter with no typing of text, and its export warns when it is opened", () =>
  play(linkTo(ROAD), async (page) => {
    await chooseScene(page, "ride");
    await page.getByText("No faults").waitFor();
    await press(page, /^3 straight/);
    await page.getByLabel("aim for height").fill("40");
    await page.keyboard.press("Enter");
    await page.getByText("It ends 40 m high, with pitch 30°").waitFor();
    await page.waitForFunction(() => document.querySelector(".markers polyline").getAttribute("points") !== "");
    await press(page, /^3 straight/);
    await press(page, /^5 forces/);
    await page.getByLabel("Add a piece after this").selectOption("teardrop loop");
    assert.match(await sceneText(page), /height = 40 .*\] },\n {2}{ element = "teardrop_loop"/s);

    await drop(page, "ride.nl2elem", await download(page, "NoLimits 2 element"));
    await page.getByText(/assumed a heartline/).waitFor();
    await page.locator(".scene-name").click();
    const titles = await page.locator(".work span").allTextContents();
    assert.deepEqual(titles, ["ride.nl2elem", "ride", "mine, from a link"]);
  }));

test("an export reads back when it is dropped, and a bad file changes nothing", () =>
  play(linkTo(ROAD), async (page) => {
    const table = await download(page, "Table");
    await drop(page, "bad.toml", "[[track]]\npieces = [{ straight = -5 }]");
    assert.match(await page.getByRole("alert").textContent(), /bad\.toml, line 2/);
    assert.equal(await sceneText(page), ROAD);

    await drop(page, "again.csv", table);
    await sceneIs(page, "again");
    const lastRow = (csv) =>
      String(csv)
        .split("\n")
        .findLast((row) => /^[-\d]/.test(row))
        .split(",")
        .map(Number);
    const [first, second] = [lastRow(table), lastRow(await download(page, "Table"))];
    assert.ok(first.includes(-300) && first.every((cell, column) => Math.abs(cell - second[column]) < 0.01));
    assert.match(String(await download(page, "Report")), /^<!doctype html>/i);
  }));

test("a level that is opened by the button is still there after a reload", () =>
  play(
    linkTo("prop = [{ kind = 'box', size = [200, 2, 200] }]\nvehicle = [{ position = [0, 2, 0] }]"),
    async (page) => {
      const buffer = await download(page, "Meshes");
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open")]);
      await chooser.setFiles({ name: "yard.glb", mimeType: "model/gltf-binary", buffer });
      await sceneIs(page, "yard");
      await press(page, "Share");
      assert.match(await page.getByRole("alert").textContent(), /needs other files/);
      await page.reload();
      await sceneIs(page, "yard");
      await page.keyboard.down("w");
      await speedOver(page, 20);
    },
  ));

test("a tuning is kept, and its vehicle and a recording open again", () =>
  play(linkTo(ROAD), async (page) => {
    await page.getByLabel("Vehicle").selectOption("kart");
    await page.waitForTimeout(500);
    const recording = await download(page, "Recording");
    await press(page, "Tune");
    await page.getByLabel("mass", { exact: true }).fill("222");
    await page.keyboard.press("Enter");
    await page.reload();
    const vehicle = await download(page, "Vehicle");
    assert.match(String(vehicle), /^mass = 222$/m);
    await drop(page, "heavy.toml", vehicle);
    await page.getByText("You are driving heavy.toml.").waitFor();
    await drop(page, "run.rec", recording);
    await page.getByText("You are racing run.rec.").waitFor();
  }));

test("a saved game resumes when it is dropped", () =>
  play(linkTo(ROAD), async (page) => {
    await page.keyboard.down("w");
    await speedOver(page, 30);
    await page.keyboard.up("w");
    const saved = await download(page, "Saved game");
    await press(page, "Restart");
    await press(page, "Pause");
    await page.waitForFunction(() => document.querySelector("[data-dial=speed]").textContent < 5);
    await drop(page, "mine.save.toml", saved);
    await page.getByText("You have resumed mine.save.toml.").waitFor();
    await speedOver(page, 10);
  }));

test("a shared link gives the same scene, and opening one keeps the work that was open", () =>
  play(linkTo(ROAD), async (page) => {
    await chooseScene(page, "slope");
    await drag(page, page.locator("[data-point='0']"), 0, -20);
    const text = await sceneText(page);
    await press(page, "Share");
    await page.locator("dialog[open]").waitFor();
    const link = await page.getByLabel("Link", { exact: true }).inputValue();
    await press(page, "Close");
    await press(page, "Pause");
    await play(link, async (other) => assert.equal(await sceneText(other), text));

    await page.goto(linkTo(ROAD.replace("mine", "theirs")));
    await sceneIs(page, "theirs");
    for (const [broken, why] of [
      [link.slice(0, -20), /cut short/],
      [linkTo(" ".repeat(5e6)), /past the limit/],
    ]) {
      await page.goto(broken);
      await page.getByText(why).waitFor();
    }
    await page.locator(".scene-name").click();
    await page.locator(".work", { hasText: "slope" }).click();
    await sceneIs(page, "slope");
    assert.equal(await sceneText(page), text);
  }));

test("stored work whose file has gone opens as text to mend", () =>
  play(linkTo(ROAD), async (page) => {
    const text = "[[track]]\nfile = 'gone.csv'\n";
    await page.evaluate((text) => {
      const key = Object.keys(localStorage).find((key) => key.includes(".work."));
      const stored = JSON.parse(localStorage[key]);
      localStorage[key] = JSON.stringify({ ...stored, work: { ...stored.work, text } });
    }, text);
    await page.reload();
    await page.getByText(/^Line 2: /).waitFor();
    await drop(page, "gone.csv", "x,y,z\n0,0,0\n0,0,-99\n");
    await page.locator(".text-error").waitFor({ state: "detached" });
    assert.equal(await sceneText(page), text);
  }));

test("names with markup in them stay text", () => {
  const markup = "<img src=x onerror=alert(1)><u>";
  const scene = ROAD.replace("mine", markup).replace(
    "points =",
    `name = "${markup}"\nzones = [{ from = 9, to = 19, tag = "${markup}" }]\npoints =`,
  );
  return play(linkTo(scene), async (page) => {
    await sceneIs(page, markup);
    await press(page, "Edit");
    await drop(page, `${markup}.csv`, markup);
    assert.ok((await page.getByRole("alert").textContent()).includes(markup));
    await page.locator(".scene-name").click();
    assert.equal(await page.locator("img[src=x], u").count(), 0);
  });
});

test("with no WebGL, the page says so", async () => {
  const plain = await launch(["--disable-3d-apis"]);
  const page = await plain.newPage();
  await page.goto(server.url);
  assert.match(await page.textContent("body").finally(() => plain.close()), /no WebGL/);
});
