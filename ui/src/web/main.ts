import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "../styles/theme.css";
import "../styles/base.css";
import "../styles/controls.css";
import "./web.css";

import { mount } from "svelte";

import Web from "./Web.svelte";

mount(Web, { target: document.body });
