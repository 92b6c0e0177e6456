// The map of the library, which is moved and zoomed like a paper's graph.
import "./common.js";
import { all, one } from "./dom.js";
import { fit, reveal } from "./graph.js";

fit();
const centre = one(".node.chosen") ?? one(".node");
if (centre) reveal(centre, all(".node"));
