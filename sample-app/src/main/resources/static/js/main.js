import { startCachePanel } from './cache-panel.js';
import { startCatalogue } from './catalogue.js';
import { reporting } from './dom.js';
import { startReaders } from './readers.js';

reporting(startCatalogue);
startCachePanel();
startReaders();
