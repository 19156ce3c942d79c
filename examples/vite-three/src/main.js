import { Mesh, PerspectiveCamera, Scene, ShaderMaterial, SphereGeometry, WebGLRenderer } from "three";
import fragmentShader from "./shaders/planet.frag";
import vertexShader from "./shaders/planet.vert";

const material = new ShaderMaterial({ vertexShader, fragmentShader });
const planet = new Mesh(new SphereGeometry(1, 64, 32), material);
const scene = new Scene().add(planet);
const camera = new PerspectiveCamera(40);
camera.position.z = 3.5;

const renderer = new WebGLRenderer();
document.body.append(renderer.domElement);

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

addEventListener("resize", resize);
resize();

renderer.setAnimationLoop((milliseconds) => {
  planet.rotation.y = milliseconds / 8000;
  renderer.render(scene, camera);
});

// Without this, a change to a shader reloads the page.
import.meta.hot?.accept(["./shaders/planet.vert", "./shaders/planet.frag"], ([vertex, fragment]) => {
  material.vertexShader = vertex?.default ?? material.vertexShader;
  material.fragmentShader = fragment?.default ?? material.fragmentShader;
  material.needsUpdate = true;
});
