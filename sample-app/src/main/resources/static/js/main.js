import { startCachePanel } from './cache-panel.js';
import { startCatalogue } from './catalogue.js';
import { startRestartNotice } from './connection.js';
import { startKeyLookup } from './key-lookup.js';
import { startOutsider } from './outsider.js';
import { startReaders } from './readers.js';
import { startScan } from './scan.js';

startRestartNotice();
startCatalogue();
startCachePanel();
startKeyLookup();
startOutsider();
startReaders();
startScan();
