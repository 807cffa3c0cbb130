// The page's side of browser.py: asks for the next call, makes it, and posts the answer.
const errors = [];
console.error = (...words) => errors.push(words.join(" "));
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));

for (let call; (call = await (await fetch("/call")).json()); ) {
    let result;
    try {
        result = await (await import(call.module))[call.name](...call.values);
    } catch (error) {
        errors.push(error?.stack ?? String(error));
    }
    await fetch("/answer", { method: "POST", body: JSON.stringify({ result, errors: errors.splice(0) }) });
}
