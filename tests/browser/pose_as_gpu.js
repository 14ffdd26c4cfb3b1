/* global BroadcastChannel, WebGL2RenderingContext */
// Put before a worker's script: software WebGL takes a real card's name, and each linked shader is announced.
{
  const UNMASKED_RENDERER = 0x9246;
  const channel = new BroadcastChannel("shaders");
  const { getParameter, linkProgram } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    getParameter(name) {
      const value = getParameter.call(this, name);
      return name === UNMASKED_RENDERER && /SwiftShader/.test(value) ? "NVIDIA GeForce RTX 4070" : value;
    },
    linkProgram(program) {
      channel.postMessage("linked");
      linkProgram.call(this, program);
    },
  });
}
