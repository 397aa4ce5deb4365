import { serve } from "./engine.js";

const answer = serve((reply, transfer) => postMessage(reply, { transfer }));
onmessage = ({ data }) => answer(data);
